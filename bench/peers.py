"""Runs programs on jvmscope and on both of HotSpot's interpreters."""
import sys
from statistics import geometric_mean
from typing import Iterator

from measuring import HEAP, JAVA, JDK, JVMSCOPE, REPEATS, ROOT, Figure, best, classes


def compare_folder(folder: str, repeats: int = REPEATS) -> Iterator[Figure]:
    if not (JDK / "lib/zero").exists():
        sys.exit(f"{JDK} has no Zero VM. On Debian, install openjdk-17-jre-zero.")
    ratios = []
    for source in sorted((ROOT / "bench" / folder).glob("*.java")):
        program = [*HEAP, "-cp", classes(folder), source.stem]
        ours, template, zero = best(
            [JVMSCOPE, "run", *program],
            [JAVA, "-Xint", "-XX:+UseSerialGC", *program],
            [JAVA, "-zero", "-XX:+UseSerialGC", *program],
            repeats=repeats,
        )
        if ours.output != template.output:
            sys.exit(f"{source.stem} prints something else than on java.")
        ratios.append(ours.seconds / min(template.seconds, zero.seconds))
        detail = f"{ours.seconds:.2f} s; -Xint {template.seconds:.2f} s, -zero {zero.seconds:.2f} s"
        yield Figure(source.stem, ratios[-1], detail, at_most=0.8)
    yield Figure("geometric mean", geometric_mean(ratios), at_most=0.5)
