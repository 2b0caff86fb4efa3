"""opening HotSpot's heap dumps of 1 GB"""
from typing import Iterator

from measuring import JAVA, JVMSCOPE, SCRATCH, Figure, classes, run


def measure() -> Iterator[Figure]:
    path = SCRATCH / "large.hprof"
    for shape in "list", "map":
        path.unlink(missing_ok=True)
        run([JAVA, "-XX:+UseSerialGC", "-Xmx3g", "-cp", classes("programs"),
             "Dumped", shape, 1024, path])
        opened = run([JVMSCOPE, "record", "-o", SCRATCH / "large.png", path])
        size = path.stat().st_size
        path.unlink()
        detail = f"{size >> 20} MB, up to the first picture"
        yield Figure(f"dump of a {shape}, opened", opened.seconds, detail, unit="s", at_most=20)
        detail = "the peak, against the file's size"
        yield Figure(f"dump of a {shape}, memory", opened.peak_bytes / size, detail, at_most=2)
