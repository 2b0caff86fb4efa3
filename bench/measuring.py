"""What the rows of the benchmark share: where things are, how to time a command, and what a figure is."""
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Iterator, Sequence

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
SCRATCH = BUILD / "bench" / "scratch"
JDK = Path(subprocess.check_output([ROOT / "scripts/find-jdk", "17"], text=True).strip())
JAVA = JDK / "bin/java"
JVMSCOPE = BUILD / "jvmscope"
HEAP = ["-Xms64m", "-Xmx64m"]
REPEATS = int(os.environ.get("REPEATS", "3"))

ENVIRONMENT = {**os.environ, "JAVA_HOME": str(JDK), "XDG_CACHE_HOME": str(SCRATCH), "LC_ALL": "C.UTF-8"}

Command = Sequence[object]


@dataclass
class Figure:
    """One line of the report. It has at most one of the two bounds."""

    name: str
    value: float
    detail: str = ""
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    def is_missed(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    output: str


def tool(name: str) -> Path:
    """The program built from bench/tools/NAME.c."""
    return BUILD / "bench/tools" / name


@cache
def classes(folder: str) -> Path:
    """Compiles the programs of bench/FOLDER, and gives their class path."""
    path = SCRATCH / folder
    run([JDK / "bin/javac", "-g", "-d", path, *sorted((ROOT / "bench" / folder).glob("*.java"))])
    return path


def start(command: Command, output: int = subprocess.PIPE) -> subprocess.Popen[str]:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    words = [str(word) for word in command]
    return subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output, text=True, env=ENVIRONMENT)


def run(command: Command, output: int = subprocess.PIPE) -> Run:
    """Runs a command once, by the wall clock. The benchmark stops if it fails, other than at --max-steps."""
    began = time.perf_counter()
    with start(command, output) as process:
        printed = "".join(process.stdout or [])
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in ((0, 1) if "--max-steps" in command else (0,)):
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - began, usage.ru_maxrss * 1024, printed)


def best(*commands: Command, repeats: int = REPEATS, output: int = subprocess.PIPE) -> list[Run]:
    """The fastest run of each. They take turns, so that all meet the same noise."""
    rounds = [[run(command, output) for command in commands] for _ in range(repeats)]
    return [min(runs, key=lambda one: one.seconds) for runs in zip(*rounds)]


def timed_lines(command: Command) -> Iterator[tuple[float, str]]:
    """Each line that a command prints, with the time at which it came."""
    with start(command) as process:
        for line in process.stdout or []:
            yield time.perf_counter(), line
