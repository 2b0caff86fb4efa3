"""the time of a program that does little but synchronise, under each memory model over that of a plain run"""
from typing import Iterator

from measuring import JVMSCOPE, Figure, best, classes

WATCHED = (["--races"], ["--memory", "x86"], ["--memory", "java"])


def measure() -> Iterator[Figure]:
    program = ["-cp", classes("varied"), "Accounts"]
    plain, viewed, *watched = best(
        [JVMSCOPE, "run", *program],
        [JVMSCOPE, "state", "--at", "end", *program],
        *([JVMSCOPE, "run", *options, *program] for options in WATCHED),
    )
    for options, run in zip(WATCHED, watched):
        detail = f"{run.seconds:.2f} s, without {plain.seconds:.2f} s"
        yield Figure(" ".join(options), run.seconds / plain.seconds, detail)
    yield Figure("sequential with a viewer, extra", viewed.seconds - plain.seconds, unit="s", at_most=0.5)
