"""the time of a dozen other kinds of program, over that of the faster of the same two peers"""
from typing import Iterator

from measuring import Figure
from peers import compare_folder


def measure() -> Iterator[Figure]:
    return compare_folder("varied")
