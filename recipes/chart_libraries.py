"""Copy Vega and the map's coastlines, with their licences, from their npm packages.

    python -m recipes.chart_libraries

It needs npm, and uses whichever registry npm is set to.
"""

import subprocess
import tempfile
from pathlib import Path

from moodline.charts import ASSETS
from recipes.browser_libraries import vendor

VEGA = ("vega@6.4.0", "vega-lite@6.4.3", "vega-embed@7.5.0")
# A third of the points still shows a city's coast, and lets the map follow a finger.
SIMPLIFY = ["topojson-simplify@3.0.3", "toposimplify", "--spherical-quantile=0.33", "--filter-all"]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        names = [package.partition("@")[0] for package in VEGA]
        for package, name in zip(VEGA, names, strict=True):
            files = {f"build/{name}.min.js": f"{name}.js", "LICENSE": f"{name}.LICENSE"}
            vendor(package, files, folder)
        for suffix in ("js", "LICENSE"):
            parts = [(folder / f"{name}.{suffix}").read_bytes() for name in names]
            (ASSETS / f"vega.{suffix}").write_bytes(b"\n".join(parts))

        files = {"land-50m.json": "land.json", "LICENSE": "land.LICENSE"}
        vendor("world-atlas@2.0.2", files, folder)
        land = subprocess.check_output(["npx", "-y", "-p", *SIMPLIFY, "land.json"], cwd=folder)
        (ASSETS / "land.json").write_bytes(land)
        (ASSETS / "land.LICENSE").write_bytes((folder / "land.LICENSE").read_bytes())


if __name__ == "__main__":
    main()
