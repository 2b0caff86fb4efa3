"""every step through the ring into the model and the history"""
from statistics import geometric_mean
from typing import Iterator

from measuring import HEAP, JAVA, REPEATS, ROOT, Figure, classes, run, timed_lines, tool

STEPS = 30_000_000


def debugger_rate() -> float:
    """Steps a second through JDI, from the first step on."""
    command = [JAVA, ROOT / "tests/tools/HotSpotSteps.java", classes("programs"), "FewSteps"]
    times = [when for when, _ in timed_lines(command)]
    return (len(times) - 1) / (times[-1] - times[0])


def measure() -> Iterator[Figure]:
    rates = []
    for source in sorted((ROOT / "bench/workloads").glob("*.java")):
        command = [tool("trace_speed"), *HEAP, "--max-steps", STEPS, "-cp", classes("workloads"), source.stem]
        runs = [[float(word) for word in run(command).output.split()] for _ in range(REPEATS)]
        steps, traced, untraced = (min(column) for column in zip(*runs))
        rates.append(steps / traced)
        detail = f"{traced:.2f} s against {untraced:.3f} s; {steps / traced / 1e6:.1f} million steps a second"
        yield Figure(f"{source.stem}, over untraced", traced / untraced, detail, at_most=20)
    debugger = debugger_rate()
    detail = f"JDI takes {debugger:,.0f} steps a second"
    yield Figure("mean rate over JDI's", geometric_mean(rates) / debugger, detail, at_least=5000)
