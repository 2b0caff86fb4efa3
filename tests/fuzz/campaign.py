"""Usage: python3 -m fuzz.campaign SECONDS [WORD...]. Makes seeds, and runs each fuzz target on them."""
import gzip
import random
import struct
import subprocess
import sys

from harness import BUILD, PLAIN, ROOT, demo, execute
from hprof import dump_of, random_graph

TARGETS = ("class_file", "image", "recording", "events", "lesson", "options", "point", "heap_dump")
FINDINGS = ROOT / "tests/fuzz/findings"

# Short stretches of the demos, which between them have every kind of event.
STRETCHES = {
    "Frames": ["--max-steps", 90],
    "Unwinding": ["--max-steps", 80],
    "Dispatch": ["--max-steps", 150],
    "Delegation": ["--max-steps", 100],
    "Deadlock": ["--max-steps", 150],
    "Race": ["--max-steps", 150],
    "ProducerConsumer": ["--max-steps", 150],
    "Call": ["--into-library", "--max-steps", 60],
    "Recursion": ["-Xmixed", "-XX:CompileThreshold=2", "--max-steps", 150],
    "StringPool": ["--max-steps", 120],
    **{name: ["--from", "gc:0", "--to", "gc:0:end"] for name in
       ("SmallHeap", "CardTable", "FullCollection", "WeakAndSoft", "ClassUnloading", "DirectMemory")},
}

POINTS = "120 end Frames.java:8#3 a.b.Frames.compute@9 Main.<init> gc:0 gc:2:end".split()
COMMAND_LINES = (
    "run -Xms4k -Xmx1m -Xmn2k -Xss1m -XX:SurvivorRatio=6 -XX:-UseTLAB -ea:a... -Da=b -cp . Main",
    "run -Xlog:gc*=debug:stdout:uptime -verbose:class --add-opens a/b=c -XX:MaxMetaspaceSize=1g -jar a.jar",
    "record -o a.gif --from gc:0 --to 9 --only gc --panel heap --fps 9 --speed 2.5 --size 800x600 Main.java",
    "record -o a.jvms --max-steps 9 --seed=4 --encoding GBK --into-library Main.class",
    "state --at Main.main@3#2 --object 3 run.jvms",
    "--view heap --theme dark --zoom 1.5 --lang en --history 64m --versus -Xmx8k Main.java",
    "lesson -o a.html --list map",
)


def image_of(names):
    """A JDK's lib/modules with these classes of java.lang, which must not meet in the table."""
    def bucket(name):
        value = prime = 0x01000193
        for byte in f"/java.base/java/lang/{name}.class".encode():
            value = (value * prime ^ byte) & 0x7FFFFFFF
        return value % len(redirects)

    redirects, offsets, locations = [0] * 7, [0] * 7, b""
    strings = "\0".join(["", "java.base", "java/lang", "class", *names, ""]).encode()
    for slot, name in enumerate(names):
        redirects[bucket(name)], offsets[slot] = -1 - slot, len(locations)
        texts = [strings.index(text.encode()) for text in ("java.base", "java/lang", name, "class")]
        for kind, value in enumerate([*texts, 4 * slot, 0, 4], 1):
            locations += bytes([kind << 3, value])
        locations += b"\0"
    header = struct.pack("<7I7i7I", 0xCAFEDADA, 1 << 16, 0, len(names), 7, len(locations), len(strings),
                         *redirects, *offsets)
    return header + locations + strings + b"\xca\xfe\xba\xbe" * len(names)


def add_recorded_seeds(folder, names):
    for name in names:
        recording = folder / "whole.jvms"
        for command in ([PLAIN, "record", "-o", recording, *STRETCHES[name], *demo(name)],
                        [BUILD / "tests/tools/make_seeds", recording, folder, name]):
            run = execute(*command)
            assert run.returncode == 0, f"{name}: {run.stderr}"


def add_seeds(folder, demos=STRETCHES):
    """Gives each target a folder of inputs."""
    for target in TARGETS:
        (folder / target).mkdir(parents=True, exist_ok=True)
    add_recorded_seeds(folder, demos)
    dumps = [dump_of(*random_graph(random.Random(size), 8), id_size=size) for size in (4, 8)]
    seeds = {
        "heap_dump": [*dumps, gzip.compress(dumps[0], mtime=0)],
        "image": [image_of(["Object", "String"])],
        "lesson": [path.read_bytes() for path in sorted(ROOT.glob("assets/lessons/**/*.json"))],
        "options": [line.replace(" ", "\n").encode() for line in COMMAND_LINES],
        "point": [point.encode() for point in POINTS],
    }
    for target, inputs in seeds.items():
        for number, content in enumerate(inputs):
            (folder / target / f"seed{number}").write_bytes(content)


def command_for(fuzzer, target, folder, *options):
    """Earlier findings are seeds too, so each is tried again on every run."""
    inputs = [path for path in (folder / target, FINDINGS / target) if path.exists()]
    return [fuzzer, f"--target={target}", "-timeout=20", "-entropic=0", "-max_len=40000",
            f"-artifact_prefix={folder}/{target}-", *options, *inputs]


def main(seconds, *words):
    fuzzer, folder = BUILD / "guided/fuzzer", BUILD / "guided/corpus"
    add_seeds(folder)
    chosen = [target for target in TARGETS if not words or any(word in target for word in words)]
    failed = [target for target in chosen
              if subprocess.run(command_for(fuzzer, target, folder, f"-max_total_time={seconds}")).returncode]
    print(f"Found something in: {', '.join(failed)}. See {folder}." if failed else "Nothing was found.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
