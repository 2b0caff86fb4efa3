"""the time with -Xmixed, over that of plain `java` with its compilers"""
from statistics import geometric_mean, median
from typing import Iterator

from measuring import JAVA, JVMSCOPE, REPEATS, ROOT, SCRATCH, Command, Figure, best, classes, run
from peers import programs_of, require_same_output

NOISE = 0.02  # of one and the same command against itself


def compare(name: str, program: Command, at_most: float) -> Figure:
    mixed, plain, theirs = best(
        [JVMSCOPE, "run", "-Xmixed", *program],
        [JVMSCOPE, "run", *program],
        [JAVA, "-XX:+UseSerialGC", *program],
    )
    require_same_output(name, mixed, theirs)
    detail = f"-Xmixed {mixed.seconds:.2f} s, without {plain.seconds:.2f} s; java {theirs.seconds:.2f} s"
    return Figure(name, mixed.seconds / theirs.seconds, detail, at_most=at_most)


def hello_world() -> Figure:
    hello = ["-cp", classes("programs"), "Hello"]
    # Every second process can be half as slow again for seconds on end, whatever it runs. So each mode
    # takes an even and an odd turn, and is compared with its neighbours.
    turns = "-Xmixed", "-Xint", "-Xint", "-Xmixed"
    rounds = [[run([JVMSCOPE, "run", mode, *hello]).seconds for mode in turns] for _ in range(50 * REPEATS)]
    pairs = [((first + last) / 2, (second + third) / 2) for first, second, third, last in rounds]
    detail = "{:.1f} ms against {:.1f} ms".format(*(1000 * median(times) for times in zip(*pairs)))
    ratio = median(mixed / plain for mixed, plain in pairs)
    return Figure("hello world, over -Xint", ratio, detail, at_most=1 + NOISE)


def measure() -> Iterator[Figure]:
    for folder in "workloads", "varied":
        figures = [compare(name, program, at_most=3) for name, program in programs_of(folder)]
        yield from figures
        yield Figure(f"geometric mean of {folder}", geometric_mean(one.value for one in figures), at_most=1.5)
    yield hello_world()
    demos = sorted((ROOT / "classes").glob("*.java"))
    javac = ["-cp", ".", "com.sun.tools.javac.Main", "-d", SCRATCH / "demos", *demos]
    yield compare("javac", javac, at_most=2)
