"""the Objects view at 1920x1080"""
from typing import Iterator

from measuring import Figure, classes, run, tool


def times(shape: str, size: int) -> list[float]:
    """In milliseconds: an unfolded picture, and the usual and the longest time without an answer."""
    command = [tool("diagram_speed"), "--size", "1920x1080", "-Xms600m", "-Xmx600m", "-Xss16m",
               "--max-objects", 2_000_000, "-cp", classes("programs"), "Crowds", shape, size]
    return [float(time) for time in run(command).output.split()]


def measure() -> Iterator[Figure]:
    for shape in "list", "tree", "graph":
        detail = "95th percentile of a whole picture, with nothing folded"
        yield Figure(f"{shape} of 1,000, laid out", times(shape, 1000)[0], detail, unit="ms", at_most=16)
    for shape in "list", "tree", "graph", "library":
        _, usual, longest = times(shape, 1_000_000)
        detail = "95th percentile of the window's updates over 60 lines, with painting"
        yield Figure(f"{shape} of 1,000,000, stepped", usual, detail, unit="ms", at_most=16)
        detail = "the longest, just after a collection of them all"
        yield Figure(f"{shape} of 1,000,000, at worst", longest, detail, unit="ms", at_most=100)
