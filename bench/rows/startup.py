"""hello world and the first picture, over `java`'s hello world"""
from typing import Iterator

from measuring import JAVA, JVMSCOPE, REPEATS, ROOT, SCRATCH, Figure, Run, best, classes


def time_ratio(name: str, ours: Run, theirs: Run, at_most: float) -> Figure:
    detail = f"{ours.seconds * 1000:.0f} ms against {theirs.seconds * 1000:.0f} ms"
    return Figure(name, ours.seconds / theirs.seconds, detail, at_most=at_most)


def measure() -> Iterator[Figure]:
    hello = ["-cp", classes("programs"), "Hello"]
    picture = [JVMSCOPE, "record", "--at", "0", "-o", SCRATCH / "first.png"]
    ours, interpreted, usual, demo, source = best(
        [JVMSCOPE, "run", *hello],
        [JAVA, "-Xint", *hello],
        [JAVA, *hello],
        [*picture, ROOT / "classes/Frames.java"],
        [*picture, ROOT / "bench/programs/Hello.java"],
        repeats=7 * REPEATS,
    )
    yield time_ratio("hello world, time", ours, interpreted, at_most=1)
    detail = f"{ours.peak_bytes >> 20} MB against {interpreted.peak_bytes >> 20} MB"
    yield Figure("hello world, peak memory", ours.peak_bytes / interpreted.peak_bytes, detail, at_most=1)
    yield time_ratio("first picture of a demo", demo, usual, at_most=4)
    yield time_ratio("first picture of an unchanged file", source, usual, at_most=4)
