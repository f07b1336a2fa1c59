"""The examples in the docs run, and give what they show."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = {
    page.name: page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
SHELL_BLOCK = re.compile(r"```sh\n(.*?)```", re.DOTALL)
COMMANDS = {
    name: [
        line
        for block in SHELL_BLOCK.findall(page)
        for line in block.replace("\\\n", "").splitlines()
        if "moodline " in line and not line.startswith(("make", "pip"))
    ]
    for name, page in PAGES.items()
}


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if ">>>" in page])
def test_python_examples(name):
    shutil.copytree(ROOT / "examples", "examples")
    examples = doctest.DocTestParser().get_doctest(
        PAGES[name].replace("```", ""), {}, name, name, 0
    )
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("name", [name for name, commands in COMMANDS.items() if commands])
def test_shell_examples(name):
    shutil.copytree(ROOT / "examples", "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for command in COMMANDS[name]:
        done = subprocess.run(command, shell=True, capture_output=True, env=environment)
        assert (command, done.returncode, done.stderr) == (command, 0, b"")


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    folder = ROOT if name == "README.md" else ROOT / "docs"
    for path, anchor in re.findall(r"]\((?!\w+:)([^)#]*)#?([^)]*)\)", PAGES[name]):
        target = folder / (path or name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
