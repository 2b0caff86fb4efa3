"""Runs programs on jvmscope and on both of HotSpot's interpreters."""
import sys
from statistics import geometric_mean
from typing import Iterator

from measuring import HEAP, JAVA, JDK, JVMSCOPE, ROOT, Command, Figure, Run, best, classes


def programs_of(folder: str) -> Iterator[tuple[str, Command]]:
    """The name of each program in bench/FOLDER, and the arguments that run it."""
    for source in sorted((ROOT / "bench" / folder).glob("*.java")):
        yield source.stem, [*HEAP, "-cp", classes(folder), source.stem]


def require_same_output(name: str, ours: Run, theirs: Run) -> None:
    if ours.output != theirs.output:
        sys.exit(f"{name} prints something else than on java.")


def compare_folder(folder: str) -> Iterator[Figure]:
    if not (JDK / "lib/zero").exists():
        sys.exit(f"{JDK} has no Zero VM. On Debian, install openjdk-17-jre-zero.")
    ratios = []
    for name, program in programs_of(folder):
        ours, template, zero = best(
            [JVMSCOPE, "run", *program],
            [JAVA, "-Xint", "-XX:+UseSerialGC", *program],
            [JAVA, "-zero", "-XX:+UseSerialGC", *program],
        )
        require_same_output(name, ours, template)
        ratios.append(ours.seconds / min(template.seconds, zero.seconds))
        detail = f"{ours.seconds:.2f} s; -Xint {template.seconds:.2f} s, -zero {zero.seconds:.2f} s"
        yield Figure(name, ratios[-1], detail, at_most=0.8)
    yield Figure("geometric mean", geometric_mean(ratios), at_most=0.5)
