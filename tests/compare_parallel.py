#!/usr/bin/env python3
"""Run Name.java with Name.flags on HotSpot's Parallel collector and on another VM; compare.

Without adaptive sizing and with one worker, HotSpot repeats itself.
Exact: stdout, exit status, the pauses (kind, cause, and whether the promotion fails), and all capacities.
Within 128K: what Eden, From and Old hold after each pause, and their sum. Once full collections leave Eden
full, how many more there are hangs on the last few KB, so of such a row only the last is compared.
"""
import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

HOTSPOT = ["java", "-Xint"]
FLAGS = ["-XX:+UseParallelGC", "-XX:-UseAdaptiveSizePolicy"]
TOLERANCE_K, REGION_K = 128, 512
TIMEOUT_S = 120
TITLE = re.compile(r"GC\(\d+\) Pause (.*) \d+M->\d+M\(\d+M\)")
SPACE = re.compile(r"\b(Eden|From|ParOldGen): \d+K\(\d+K\)->(\d+)K\((\d+)K\)")


@dataclass
class Pause:
    title: str = ""  # for example "Young (Allocation Failure)"
    has_failed: bool = False
    used: dict[str, int] = field(default_factory=dict)
    capacities: dict[str, int] = field(default_factory=dict)

    def leaves_eden_full(self) -> bool:
        return self.title.startswith("Full") and self.capacities["Eden"] - self.used["Eden"] < REGION_K

    def __str__(self) -> str:
        spaces = " ".join(f"{name} {used}K({self.capacities[name]}K)" for name, used in self.used.items())
        return f"{self.title}{', failed' if self.has_failed else ''}: {spaces}"


@dataclass
class Run:
    stdout: bytes
    status: int
    pauses: list[Pause]


def parse_log(text: str) -> list[Pause]:
    pauses = [Pause()]
    for line in text.splitlines():
        pauses[-1].has_failed |= line.endswith("Promotion failed")
        for name, used, capacity in SPACE.findall(line):
            pauses[-1].used[name], pauses[-1].capacities[name] = int(used), int(capacity)
        if title := TITLE.search(line):
            pauses[-1].title = title[1]
            pauses.append(Pause())
    return [pause for pause, after in zip(pauses, pauses[1:])
            if not (pause.title == after.title and pause.leaves_eden_full() and after.leaves_eden_full())]


def run(vm: list[str], source: Path, classes: Path, workers: int = 1) -> Run:
    flags = [*FLAGS, f"-XX:ParallelGCThreads={workers}", *source.with_suffix(".flags").read_text().split()]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        done = subprocess.run([*vm, *flags, f"-Xlog:gc*:file={log}", "-cp", classes, source.stem],
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_S)
        return Run(done.stdout, done.returncode, parse_log(log.read_text() if log.exists() else ""))


def first_difference(want: Run, got: Run) -> str | None:
    if not want.pauses:
        return f"HotSpot has made no pause (exit status {want.status})"
    for number, (expected, actual) in enumerate(zip(want.pauses, got.pauses)):
        differences = [actual.used[name] - used for name, used in expected.used.items()]
        if ((actual.title, actual.has_failed, actual.capacities) != (expected.title, expected.has_failed,
                                                                     expected.capacities)
                or max(map(abs, [*differences, sum(differences)])) > TOLERANCE_K):
            return f"pause {number} is {actual}; expected {expected}"
    if len(got.pauses) != len(want.pauses):
        return f"{len(got.pauses)} pauses, expected {len(want.pauses)}"
    if got.status != want.status:
        return f"exit status {got.status}, expected {want.status}"
    if got.stdout != want.stdout:
        return f"stdout {got.stdout[:200]!r}, expected {want.stdout[:200]!r}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--vm", default="build/jvmscope run", metavar="CMD", help="VM under test")
    parser.add_argument("--workers", type=int, default=1, help="on both; with more, HotSpot's runs vary")
    parser.add_argument("sources", nargs="+", type=Path, metavar="NAME.java")
    args = parser.parse_args()
    failed = pauses = 0
    with tempfile.TemporaryDirectory() as classes:
        subprocess.run(["javac", "--release", "17", "-nowarn", "-d", classes, *args.sources], check=True)
        for source in args.sources:
            want = run(HOTSPOT, source, Path(classes), args.workers)
            got = run(shlex.split(args.vm), source, Path(classes), args.workers)
            pauses += len(want.pauses)
            if problem := first_difference(want, got):
                failed += 1
                print(f"FAIL {source.stem}: {problem}", flush=True)
    print(f"{len(args.sources) - failed} passed, {failed} failed, with {pauses} pauses")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
