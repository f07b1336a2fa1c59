"""Copy the pages' libraries, with their licences, from their npm packages into the source tree.

    python -m recipes.browser_libraries

It needs npm, and uses whichever registry npm is set to.
"""

import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

VENDOR = Path(__file__).parent.parent / "src" / "moodline" / "web" / "static" / "vendor"

# Package → its files, and the names that they get here.
PACKAGES = {
    "preact@10.29.8": {
        "dist/preact.module.js": "preact.js",
        "hooks/dist/hooks.module.js": "preact-hooks.js",
        "LICENSE": "preact.LICENSE",
    },
    "htm@3.1.1": {"dist/htm.module.js": "htm.js", "LICENSE": "htm.LICENSE"},
    "@fontsource-variable/inter@6.0.1": {
        "files/inter-latin-wght-normal.woff2": "inter.woff2",
        "LICENSE": "inter.LICENSE",
    },
}


def for_browsers(module: bytes) -> bytes:
    """An import map would be an inline script, which the pages forbid: name the file instead."""
    module = module.replace(b'from"preact"', b'from"./preact.js"')
    return re.sub(rb"//# sourceMappingURL=.*\n?", b"", module)


def vendor(package: str, files: dict[str, str], into: Path = VENDOR) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            for inside, name in files.items():
                content = archive.extractfile(f"package/{inside}").read()
                (into / name).write_bytes(for_browsers(content) if ".js" in name else content)


def main() -> None:
    shutil.rmtree(VENDOR, ignore_errors=True)
    VENDOR.mkdir(parents=True)
    for package, files in PACKAGES.items():
        vendor(package, files)


if __name__ == "__main__":
    main()
