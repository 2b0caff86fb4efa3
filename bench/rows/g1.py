"""G1: the time of the workloads over their time under Serial, and a young pause over that of HotSpot's G1"""
from typing import Iterator

from measuring import HEAP, JAVA, JVMSCOPE, REPEATS, ROOT, Figure, best, classes
from rows.pauses import pauses

ONE_WORKER = ["-XX:ParallelGCThreads=1", "-XX:ConcGCThreads=1"]
PAUSE_FLAGS = ["-XX:+UseG1GC", *ONE_WORKER, "-Xms512m", "-Xmx512m", "-Xmn384m", "-Xlog:gc,gc+start"]


def measure() -> Iterator[Figure]:
    for source in sorted((ROOT / "bench/workloads").glob("*.java")):
        program = [*HEAP, "-cp", classes("workloads"), source.stem]
        g1, serial = best(*([JVMSCOPE, "run", f"-XX:+Use{name}GC", *program] for name in ("G1", "Serial")))
        detail = f"{g1.seconds:.2f} s against {serial.seconds:.2f} s"
        yield Figure(source.stem, g1.seconds / serial.seconds, detail, at_most=1.3)

    program = [*PAUSE_FLAGS, "-cp", classes("programs"), "MillionLive"]
    rounds = [(pauses([JVMSCOPE, "run", *program]), pauses([JAVA, *program])) for _ in range(2 * REPEATS)]
    ours, hotspots = (min(one["Young"] for one in runs) for runs in zip(*rounds))
    detail = f"{ours * 1000:.1f} ms against {hotspots * 1000:.1f} ms"
    yield Figure("young pause", ours / hotspots, detail, at_most=1.5)
