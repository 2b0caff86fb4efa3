"""G1: the time of the workloads over their time under Serial, and a young pause over that of HotSpot's G1"""
from typing import Iterator

from measuring import HEAP, JAVA, JVMSCOPE, REPEATS, ROOT, Figure, best, classes
from rows.pauses import pauses

ONE_WORKER = ["-XX:ParallelGCThreads=1", "-XX:ConcGCThreads=1"]
PAUSE_FLAGS = [*ONE_WORKER, "-Xms512m", "-Xmx512m", "-Xmn384m", "-Xlog:gc,gc+start"]


def measure_collector(name: str, kinds: list[str]) -> Iterator[Figure]:
    for source in sorted((ROOT / "bench/workloads").glob("*.java")):
        program = [*HEAP, "-cp", classes("workloads"), source.stem]
        other, serial = best(*([JVMSCOPE, "run", f"-XX:+Use{each}GC", *program] for each in (name, "Serial")))
        detail = f"{other.seconds:.2f} s against {serial.seconds:.2f} s"
        yield Figure(source.stem, other.seconds / serial.seconds, detail, at_most=1.3)

    program = [f"-XX:+Use{name}GC", *PAUSE_FLAGS, "-cp", classes("programs"), "MillionLive"]
    rounds = [(pauses([JVMSCOPE, "run", *program]), pauses([JAVA, *program])) for _ in range(2 * REPEATS)]
    for kind in kinds:
        ours, hotspots = (min(one[kind] for one in runs) for runs in zip(*rounds))
        detail = f"{ours * 1000:.1f} ms against {hotspots * 1000:.1f} ms"
        yield Figure(f"{kind.lower()} pause", ours / hotspots, detail, at_most=1.5)


def measure() -> Iterator[Figure]:
    return measure_collector("G1", ["Young"])
