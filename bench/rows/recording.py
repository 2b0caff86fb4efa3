"""the size of a recording of 10 million steps"""
from typing import Iterator

from measuring import HEAP, JVMSCOPE, ROOT, SCRATCH, Figure, classes, run

STEPS = 10_000_000


def measure() -> Iterator[Figure]:
    file = SCRATCH / "run.jvms"
    for source in sorted((ROOT / "bench/workloads").glob("*.java")):
        program = [*HEAP, "--max-steps", STEPS, "-cp", classes("workloads"), source.stem]
        written = run([JVMSCOPE, "record", "-o", file, *program]).seconds
        read = run([JVMSCOPE, "trace", "--from", "end", file]).seconds
        yield Figure(f"{source.stem}, for each step", file.stat().st_size / STEPS,
                     f"written in {written:.1f} s, read in {read:.1f} s", "bytes",
                     at_most=4 if source.stem == "Sieve" else None)
