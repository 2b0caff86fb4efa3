"""playing at the window's top speed and stepping back; and tracing every step"""
from statistics import geometric_mean
from typing import Iterator

from measuring import HEAP, JAVA, REPEATS, ROOT, Figure, classes, run, timed_lines, tool

FIRST_STEPS = ["--max-steps", 30_000_000]


def debugger_rate() -> float:
    """Steps a second through JDI, from the first step on."""
    command = [JAVA, ROOT / "tests/tools/HotSpotSteps.java", classes("programs"), "FewSteps"]
    times = [when for when, _ in timed_lines(command)]
    return (len(times) - 1) / (times[-1] - times[0])


def least(name: str, workload: str, *options: object, repeats: int = REPEATS) -> list[float]:
    """The numbers that a tool prints last, each the least of several runs."""
    command = [tool(name), *HEAP, *options, "-cp", classes("workloads"), workload]
    lines = [run(command).output.splitlines()[-1] for _ in range(repeats)]
    return [min(map(float, column)) for column in zip(*(line.split() for line in lines))]


def measure() -> Iterator[Figure]:
    rates = []
    for name in sorted(source.stem for source in (ROOT / "bench/workloads").glob("*.java")):
        [untraced] = least("run_speed", name, *FIRST_STEPS, repeats=1)
        playing, back, _ = least("play_speed", name, *FIRST_STEPS)
        detail = f"{playing:.3f} s and {back:.3f} s, against {untraced:.3f} s"
        yield Figure(f"{name}, played and a step back", (playing + back) / untraced, detail, at_most=20)

        [whole] = least("run_speed", name, repeats=1)
        playing, _, pictures = least("play_speed", name)
        detail = f"{playing:.2f} s with {pictures:.0f} pictures, against {whole:.2f} s"
        yield Figure(f"{name}, played to its end", playing / whole, detail, at_most=4)

        steps, traced = least("trace_speed", name, *FIRST_STEPS)
        rates.append(steps / traced)
        detail = f"{traced:.2f} s; {steps / traced / 1e6:.1f} million steps a second"
        yield Figure(f"{name}, every step traced", traced / untraced, detail)
    debugger = debugger_rate()
    detail = f"JDI takes {debugger:,.0f} steps a second"
    yield Figure("every step: mean rate over JDI's", geometric_mean(rates) / debugger, detail, at_least=5000)
