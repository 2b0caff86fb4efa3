"""building the picture of a step at 1920x1080"""
from typing import Iterator

from measuring import Figure, classes, run, tool

CROWDS = {"list": 1_000_000, "tree": 1_000_000, "library": 1_000_000, "stack": 10_000}


def picture_times(shape: str, size: int) -> dict[str, list[float]]:
    """By view, the median and the 95th percentile in milliseconds."""
    command = [tool("frame_speed"), "--size", "1920x1080", "-Xms600m", "-Xmx600m", "-Xss16m",
               "--max-objects", 2 * size, "-cp", classes("programs"), "Crowds", shape, size]
    lines = [line.split() for line in run(command).output.splitlines()]
    return {name: [float(time) for time in times] for name, *times in lines}


def measure() -> Iterator[Figure]:
    for shape, size in CROWDS.items():
        large, small = picture_times(shape, size), picture_times(shape, size // 10)
        first, _ = large.pop("first")
        slowest = max(large, key=lambda view: large[view][1])
        median, high = large[slowest]
        detail = f"95th percentile in the slowest view, {slowest}; median {median:.2f}; first {first:.0f}"
        yield Figure(f"{shape} of {size:,}", high, detail, unit="ms", at_most=4)
        steepest = max(large, key=lambda view: large[view][0] / small[view][0])
        detail = f"medians in the view that grows most, {steepest}"
        growth = large[steepest][0] / small[steepest][0]
        yield Figure(f"{shape}, over a tenth as many", growth, detail, at_most=2)
