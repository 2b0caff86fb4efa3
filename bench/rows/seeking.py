"""going back in time"""
from typing import Iterator

from measuring import HEAP, JVMSCOPE, ROOT, Figure, best, classes, run, tool

STEPS = 10_000_000
FAR_STEP = 150_000_000


def measure() -> Iterator[Figure]:
    for source in sorted((ROOT / "bench/workloads").glob("*.java")):
        program = ["-cp", classes("workloads"), source.stem]
        output = run([tool("seek_speed"), *HEAP, "--max-steps", STEPS, *program]).output
        usual_jump, jump, usual_back, back, megabytes = map(float, output.split())
        yield Figure(f"{source.stem}, longest step back", back, f"median {usual_back:.1f}", "ms", at_most=16)
        detail = f"median {usual_jump:.1f}; the history takes {megabytes:.0f} MB"
        yield Figure(f"{source.stem}, longest jump", jump, detail, "ms", at_most=100)
    for name in ("Recursion", "Sieve", "Trees"):
        program = [*HEAP, "-cp", classes("workloads"), name]
        state, plain = best([JVMSCOPE, "state", "--at", FAR_STEP, *program],
                            [JVMSCOPE, "run", "--max-steps", FAR_STEP, *program])
        detail = f"{state.seconds:.2f} s against {plain.seconds:.2f} s"
        yield Figure(f"{name}, state over run", state.seconds / plain.seconds, detail, at_most=1.5)
