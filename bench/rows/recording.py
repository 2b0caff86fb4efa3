"""the size of a recording of up to 70 million steps, and jumps in it"""
from typing import Iterator

from measuring import HEAP, JVMSCOPE, REPEATS, ROOT, SCRATCH, Figure, classes, run, tool

STEPS = 70_000_000


def measure() -> Iterator[Figure]:
    file = SCRATCH / "run.jvms"
    for source in sorted((ROOT / "bench/workloads").glob("*.java")):
        program = [*HEAP, "--max-steps", STEPS, "-cp", classes("workloads"), source.stem]
        written = run([JVMSCOPE, "record", "-o", file, *program]).seconds
        runs = [[*map(float, run([tool("far_speed"), file]).output.split())] for _ in range(REPEATS)]
        _, usual, longest, _, _, steps = map(min, zip(*runs))
        yield Figure(f"{source.stem}, for each step", file.stat().st_size / steps,
                     f"{steps / 1e6:.0f} million written in {written:.1f} s", "bytes", at_most=4)
        yield Figure(f"{source.stem}, longest jump", longest, f"median {usual:.0f}", "ms", at_most=100)
