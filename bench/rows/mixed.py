"""the time of each workload with -Xmixed over that without, beside `java -Xint` and plain `java`"""
from typing import Iterator

from measuring import JAVA, JVMSCOPE, Figure, best
from peers import programs_of, require_same_output


def measure() -> Iterator[Figure]:
    for name, program in programs_of("workloads"):
        mixed, plain, interpreted, compiled = best(
            [JVMSCOPE, "run", "-Xmixed", *program],
            [JVMSCOPE, "run", *program],
            [JAVA, "-Xint", "-XX:+UseSerialGC", *program],
            [JAVA, "-XX:+UseSerialGC", *program],
        )
        require_same_output(name, mixed, compiled)
        detail = (
            f"-Xmixed {mixed.seconds:.2f} s, without {plain.seconds:.2f} s; "
            f"java -Xint {interpreted.seconds:.2f} s, java {compiled.seconds:.2f} s"
        )
        yield Figure(name, mixed.seconds / plain.seconds, detail, at_most=1)
