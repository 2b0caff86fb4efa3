"""a first visit to the site in headless Chromium, from a file host on the loopback"""
import json
from typing import Any, Iterator

from measuring import REPEATS, ROOT, Figure, run

LARGEST_LESSON = "why-g1"
DEMOS = ["Frames", "Dispatch", "ProducerConsumer", "FullCollection", "Ageing"]  # the last is long


def visits(*words: str) -> list[dict[str, Any]]:
    command = ["node", ROOT / "bench/tools/site_speed.js", *words]
    return [json.loads(run(command).output) for _ in range(REPEATS)]


def fastest(results: list[dict[str, Any]], moment: str) -> dict[str, float]:
    return min((result[moment] for result in results), key=lambda one: one["seconds"])


def measure() -> Iterator[Figure]:
    lessons = visits("lesson", LARGEST_LESSON)
    first, live = fastest(lessons, "first"), fastest(lessons, "live")
    detail = f"{LARGEST_LESSON}; it moves after {live['seconds']:.2f} s"
    yield Figure("a lesson's first picture", first["seconds"], detail, unit="s", at_most=1.5)
    yield Figure("fetched for it", first["bytes"] / 1e6, unit="MB", at_most=3)
    yield Figure("fetched until it moves", live["bytes"] / 1e6, unit="MB", at_most=3)

    hellos = visits("hello")
    first = fastest(hellos, "first")
    yield Figure("hello world's first step", first["seconds"], "from opening the editor", unit="s", at_most=6)
    yield Figure("fetched for it", first["bytes"] / 1e6, unit="MB", at_most=20)
    yield Figure("after an edit", fastest(hellos, "edited")["seconds"], unit="s", at_most=2)

    plays = visits("play", *DEMOS)
    rates = {demo: max(play["moving"][demo] for play in plays) for demo in DEMOS}
    slowest = min(rates, key=lambda demo: rates[demo])
    detail = f"at 1600x900, in the slowest demo, {slowest}"
    yield Figure("playing with motion", round(rates[slowest]), detail, unit="fps", at_least=60)
    racing = max(play["racing"] for play in plays)
    yield Figure("playing 250 steps a second", round(racing), DEMOS[-1], unit="fps", at_least=60)
