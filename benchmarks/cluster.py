"""A standalone Spark cluster of two one-core workers on loopback, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pyspark

_HOME = Path(pyspark.__file__).parent
_ENVIRONMENT = {
    "SPARK_HOME": str(_HOME),
    "SPARK_LOCAL_IP": "127.0.0.1",
    "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
    "PYSPARK_PYTHON": sys.executable,
    # Five Java processes share two cores, so none spends them on compiling or collecting.
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


def wait_for(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 240
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("Spark did not get there in four minutes.")
        time.sleep(0.05)


@contextmanager
def running_cluster(folder: Path) -> Iterator[tuple[str, list[subprocess.Popen[bytes]]]]:
    """The master's URL, and the workers' processes."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    url, log = f"spark://127.0.0.1:{port}", folder / "log"

    def start(role: str, *arguments: str | Path) -> subprocess.Popen[bytes]:
        command = [_HOME / "bin" / "spark-class", f"org.apache.spark.deploy.{role}"]
        command += ["--host", "127.0.0.1", "--webui-port", "0", *arguments]
        with log.open("a") as file:
            return subprocess.Popen(command, stdout=file, stderr=file, process_group=0)

    with patch.dict(os.environ, _ENVIRONMENT):
        processes = [start("master.Master", "--port", str(port))]
        try:
            wait_for(lambda: "New state: ALIVE" in log.read_text())
            options = ["--cores", "1", "--memory", "1g", "--work-dir"]
            processes += [start("worker.Worker", *options, folder / name, url) for name in "ab"]
            wait_for(lambda: log.read_text().count("Registering worker") == 2)
            yield url, processes[1:]
        finally:
            for process in processes:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
