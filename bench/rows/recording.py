"""the size of a recording of 10 million steps, and jumps in it"""
from typing import Iterator

from measuring import HEAP, JVMSCOPE, ROOT, SCRATCH, Figure, classes, run, tool

STEPS = 10_000_000


def measure() -> Iterator[Figure]:
    file = SCRATCH / "run.jvms"
    for source in sorted((ROOT / "bench/workloads").glob("*.java")):
        program = [*HEAP, "--max-steps", STEPS, "-cp", classes("workloads"), source.stem]
        written = run([JVMSCOPE, "record", "-o", file, *program]).seconds
        yield Figure(f"{source.stem}, for each step", file.stat().st_size / STEPS,
                     f"written in {written:.1f} s", "bytes", at_most=4)
        _, usual, longest, *_ = map(float, run([tool("far_speed"), file]).output.split())
        yield Figure(f"{source.stem}, longest jump", longest, f"median {usual:.0f}", "ms", at_most=100)
