"""recording an MP4 of 1280x720"""
from typing import Iterator

from measuring import JVMSCOPE, ROOT, SCRATCH, Figure, run

FILMS = {"Frames": [], "Ageing": ["--view", "heap", "--from", "gc:0", "--to", "gc:0:end"]}


def measure() -> Iterator[Figure]:
    film = SCRATCH / "film.mp4"
    for name, options in FILMS.items():
        demo = [*(ROOT / f"classes/{name}.flags").read_text().split(), ROOT / f"classes/{name}.java"]
        run([JVMSCOPE, "run", *demo])  # compiles it
        took = run([JVMSCOPE, "record", "-o", film, "--size", "1280x720", *options, *demo]).seconds
        probe = run(["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", film])
        plays = float(probe.output)
        yield Figure(f"{name}, time over length", took / plays, f"{took:.1f} s for {plays:.1f} s", at_most=1)
