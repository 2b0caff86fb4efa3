"""the pause for a million live objects, over Serial's"""
import re
from typing import Iterator

from measuring import JAVA, JVMSCOPE, REPEATS, Command, Figure, classes, timed_lines

FLAGS = ["-XX:+UseSerialGC", "-Xms512m", "-Xmx512m", "-Xmn384m", "-Xlog:gc,gc+start"]


def pauses(command: Command) -> dict[str, float]:
    """By kind, from the log's line that opens a pause to the one that closes it. jvmscope's log gives the
    time of its own clock, so the lines are timed as they come."""
    times: dict[str, list[float]] = {}
    for when, line in timed_lines(command):
        if found := re.search(r"Pause (Young|Full)", line):
            times.setdefault(found[1], []).append(when)
    return {kind: when[1] - when[0] for kind, when in times.items()}


def measure() -> Iterator[Figure]:
    program = [*FLAGS, "-cp", classes("programs"), "MillionLive"]
    rounds = [(pauses([JVMSCOPE, "run", *program]), pauses([JAVA, *program])) for _ in range(2 * REPEATS)]
    for kind in ("Young", "Full"):
        ours, serial = (min(one[kind] for one in runs) for runs in zip(*rounds))
        detail = f"{ours * 1000:.1f} ms against {serial * 1000:.1f} ms"
        yield Figure(f"{kind.lower()} collection", ours / serial, detail, at_most=1.5)
