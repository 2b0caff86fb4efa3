"""jumps anywhere in a long run, from checkpoints of the VM"""
from typing import Iterator

from measuring import HEAP, JVMSCOPE, Figure, classes, run, tool


def measure() -> Iterator[Figure]:
    for folder, name in ("programs", "LongRun"), ("workloads", "Trees"):
        program = [*HEAP, "-cp", classes(folder), name]
        output = run([tool("far_speed"), *program]).output
        end, usual, longest, count, megabytes, _ = map(float, output.split())
        plain = run([JVMSCOPE, "run", *program]).seconds
        detail = f"{end / 1000:.1f} s against {plain:.1f} s; {count:.0f} checkpoints in {megabytes:.0f} MB"
        yield Figure(f"{name}, End over run", end / 1000 / plain, detail)
        yield Figure(f"{name}, longest jump", longest, f"median {usual:.0f}", "ms", at_most=1000)
