import json
import os
import pty
import re
import subprocess
import termios
import time
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE

import pytest
from conftest import COMMAND, ROOT, invoke, records, run

import moodline


def in_terminal(*arguments):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 110))
    environment = os.environ | {"COLUMNS": "110", "TERM": "xterm"}
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    return shown.decode()


def test_a_pipe_gets_the_library_s_objects_and_nothing_else():
    done = run("analyze", "I love it", "so scary", "--explain", "--fine")
    expected = moodline.analyze(["I love it", "so scary"], explain=True, fine=True)
    assert records(done.stdout.decode()) == [{"text": one.text} | one.to_dict() for one in expected]
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_terminal_gets_bars_and_a_summary():
    shown = in_terminal("analyze", "--file", str(ROOT / "examples" / "posts.csv"))
    assert "█" in shown
    assert "9 analysed" in shown
    assert "1 empty" in shown


def test_long_work_shows_its_rate_and_time_left():
    Path("a.txt").write_text("".join(f"stop {number % 500}\n" for number in range(5000)))
    shown = in_terminal("analyze", "--file", "a.txt", "--output", "out.csv")
    assert re.search(r"2048/5000 \[\d\d:\d\d<\d\d:\d\d, [\d.]+ texts/s", shown)


def test_a_post_cannot_control_the_terminal():
    shown = in_terminal("analyze", "[bold]hi\x1b]0;title\x07 :smile:")
    assert "[bold]hi ]0;title :smile:" in shown


def test_lines_are_answered_as_they_come():
    with subprocess.Popen([*COMMAND, "analyze"], stdin=PIPE, stdout=PIPE) as process:
        for line, emotion in ((b"I am terrified\r\n", "fear"), (b"\n", None)):
            process.stdin.write(line)
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["emotion"] == emotion
        assert json.loads(process.communicate(b"no line end")[0])["text"] == "no line end"


def test_a_table_on_standard_input():
    done = run("analyze", "--file", "-", "--format", "csv", stdin=b"id;text\n01;I love it\n")
    assert done.stdout.splitlines()[1].startswith(b"01,I love it,happiness,")


def test_it_is_quiet_when_the_reader_goes_away():
    Path("a.txt").write_text("hello\n" * 20_000)
    with subprocess.Popen(
        [*COMMAND, "analyze", "-f", "a.txt"], stdout=PIPE, stderr=PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("signal", [2, 15])
def test_an_interrupted_run_leaves_no_file(signal):
    with subprocess.Popen(
        [*COMMAND, "analyze", "-o", "out.csv"], stdin=PIPE, stderr=PIPE
    ) as process:
        while process.poll() is None and not any(path.stat().st_size for path in Path().iterdir()):
            time.sleep(0.02)
        process.send_signal(signal)
        assert process.wait() == 128 + signal
        assert b"Traceback" not in process.stderr.read()
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "cause"),
    [
        (["--file", "none.csv"], b"", 1, "Cannot read none.csv: No such file"),
        (["hi", "--engine", "none"], b"", 1, "No engine named 'none'"),
        ([], b"fine\n\xff\n", 1, "standard input, line 2"),
        (["hi", "--file", "a.csv"], b"", 2, "not both"),
        (["hi", "--output", "a.doc"], b"", 2, "--format"),
        (["--encoding", "klingon"], b"", 2, "klingon"),
    ],
)
def test_errors_have_a_cause_and_a_status(arguments, stdin, status, cause):
    done = run("analyze", *arguments, stdin=stdin)
    assert done.returncode == status
    assert cause in done.stderr.decode()
    assert b"Traceback" not in done.stderr


def test_help_version_and_engines():
    assert "--explain" in invoke("analyze", "--help")
    assert invoke("--version") == f"moodline {moodline.__version__}\n"
    assert moodline.load().model in invoke("engines").split()


def test_a_file_s_name_is_not_analysed_as_a_text():
    Path("My export.csv").write_text("text\nI love it\n")
    Path("happy").touch()
    done = run("analyze", "My export.csv")
    assert (done.returncode, done.stdout, b"--file" in done.stderr) == (2, b"", True)
    assert len(records(invoke("analyze", "happy", "gone.csv", "a" * 5000 + ".csv"))) == 3
