import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

import moodline
from moodline.cli.main import app

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "moodline"]


@pytest.fixture(scope="session", params=["neural", "fast"])
def engine(request):
    return moodline.load(request.param)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, stdin=b""):
    """The command in a process of its own, for exit codes and streams."""
    return subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, check=False)


def invoke(*arguments):
    """The command's output, from this process, which is quicker. Its errors are raised."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def analysed(name, content, *options):
    """The JSON records for a file with this content."""
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return records(invoke("analyze", "--file", name, *options))


def records(json_lines):
    return [json.loads(line) for line in json_lines.split("\n") if line]
