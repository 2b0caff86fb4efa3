"""the time of `jvmscope run` over that of the faster of `java -Xint` and `java -zero`"""
from typing import Iterator

from measuring import Figure
from peers import compare_folder


def measure() -> Iterator[Figure]:
    return compare_folder("workloads")
