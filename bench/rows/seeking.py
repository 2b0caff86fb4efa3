"""going back in time"""
import shlex
from subprocess import DEVNULL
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
        command = [JVMSCOPE, "state", "--at", FAR_STEP, *program]
        # Python takes longer to read the 200 MB that Trees has to tell than the program does to run.
        state, plain = best(command, [JVMSCOPE, "run", "--max-steps", FAR_STEP, *program], output=DEVNULL)
        piped, = best(["sh", "-c", f"{shlex.join(map(str, command))} | cat"], output=DEVNULL)
        detail = f"{state.seconds:.2f} s against {plain.seconds:.2f} s; {piped.seconds:.2f} s through a pipe"
        yield Figure(f"{name}, state over run", state.seconds / plain.seconds, detail, at_most=1.5)
