"""conditional breakpoints in a long loop"""
from typing import Iterator

from measuring import HEAP, Figure, classes, run, tool

FILTERS = [("i == 10000000", ""), ("counts[3] == 2500000 && i % 4 == 0", ""), ("", "10000000")]


def measure() -> Iterator[Figure]:
    for condition, count in FILTERS:
        program = [*HEAP, "-cp", classes("programs"), "LongLoop"]
        output = run([tool("break_speed"), "LongLoop.java", 6, condition, count, *program]).output
        forwards, backwards = map(float, output.split())
        yield Figure(f"{condition or '#' + count}, forwards", forwards, unit="s", at_most=2)
        yield Figure(f"{condition or '#' + count}, backwards", backwards, unit="s", at_most=4)
