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
COMMANDS = [
    line
    for page in PAGES.values()
    for block in SHELL_BLOCK.findall(page)
    for line in block.splitlines()
    if "moodline " in line and not line.startswith(("make", "pip"))
]


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if ">>>" in page])
def test_python_examples(name):
    examples = doctest.DocTestParser().get_doctest(
        PAGES[name].replace("```", ""), {}, name, name, 0
    )
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("command", COMMANDS)
def test_shell_examples(command):
    shutil.copytree(ROOT / "examples", "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, shell=True, capture_output=True, env=os.environ | {"PATH": path})
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout or list(Path().glob("moods.*"))
