"""Parallel: the time of the workloads over their time under Serial, and its pauses over HotSpot's"""
from typing import Iterator

from measuring import Figure
from rows.g1 import measure_collector


def measure() -> Iterator[Figure]:
    return measure_collector("Parallel", ["Young", "Full"])
