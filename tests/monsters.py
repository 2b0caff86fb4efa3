"""Programs that are too much in one way each, in the window's player, in `state` and in `run`.

As a script it prints what each costs in processor time and memory:
`monsters.py [SCALE...] [NAME...]`. test_stamina.py runs small ones.
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import PLAIN, ROOT

SOURCE = ROOT / "tests/samples/Monsters.java"
MB = 1 << 20
PATIENCE = 900  # seconds

# The usual size, and the number of steps that gets it built.
MONSTERS = {
    "loop": (0, 100_000_000),
    "printing": (0, 5_000_000),
    "allocation": (0, 100_000_000),
    "recursion": (64 * MB, 2_000_000),
    "list": (1_000_000, 50_000_000),
    "graph": (1_000_000, 80_000_000),
    "array": (100_000_000, 2_000_000),
    "string": (MB, 100_000),
    "threads": (1000, 5_000_000),
    "classes": (10_000, 1_000_000),
    "method": (1, 1_000_000),
}


def long_methods(count, folder):
    """A program with that many methods of 60,000 bytes."""
    body = "x += 1;\n" * 20_000
    methods = "".join(f"static void m{i}(int x) {{\n{body}}}\n" for i in range(count))
    calls = "".join(f"m{i}(0);" for i in range(count))
    loop = f'System.out.println("ready"); while (true) {{ {calls} }}'
    path = folder / "Methods.java"
    path.write_text(f"class Methods {{ public static void main(String[] args) {{ {loop} }}\n{methods} }}")
    return path


def program(name, scale, folder):
    """The number of steps, and the arguments that run the monster."""
    size, steps = (max(int(figure * scale), 1) for figure in MONSTERS[name])
    if name == "method":
        return steps, [long_methods(size, folder)]
    return steps, ["-Xmx2g", *([f"-Xss{size // 1024}k"] if name == "recursion" else []), SOURCE, name, size]


class Measurement:
    """One command, run to its end. Only the last of its output is kept."""

    def __init__(self, *command):
        process = subprocess.Popen(
            ["timeout", str(PATIENCE), *map(str, command)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        tail = b""
        with process:
            while part := process.stdout.read(MB):
                tail = (tail + part)[-MB:]
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = self.status = os.waitstatus_to_exitcode(status)
        self.output = tail.decode(errors="replace")
        self.seconds = usage.ru_utime + usage.ru_stime
        self.megabytes = usage.ru_maxrss // 1024


def measure(name, scale, folder, executable=PLAIN):
    """Measurements of run, state and the window."""
    steps, arguments = program(name, scale, folder)
    Measurement(executable, "run", "--max-steps", 1, *arguments)  # so that javac is not measured
    return (
        Measurement(executable, "run", "--max-steps", steps, *arguments),
        Measurement(executable, "state", "--at", steps, *arguments),
        Measurement(executable.parent / "tests/tools/endure", steps, *arguments),
    )


def report(name, scale, folder):
    run, state, window = measure(name, scale, folder)
    costs = "  ".join(f"{one.seconds:6.1f} s {one.megabytes:5} MB" for one in (run, state, window))
    if (run.status, state.status, window.status) != (1, 0, 0):
        print(f"{name:10} x{scale:<3g} {costs}  FAILED", *(one.output[-200:] for one in (run, state, window)))
        return False
    figures = json.loads(window.output)
    activity, seconds = max(figures["frames"].items(), key=lambda item: item[1])
    delays = f"{figures['closing'] * 1000:4.0f} ms {seconds * 1000:6.0f} ms, {activity}"
    print(f"{name:10} x{scale:<3g} {costs}  {delays}")
    return True


def main(words):
    names = [word for word in words if word in MONSTERS] or MONSTERS
    scales = [float(word) for word in words if word not in MONSTERS] or [1, 10]
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{'':15} {'run':>17}  {'state':>17}  {'window':>17}  closing worst frame")
    with tempfile.TemporaryDirectory() as folder:
        return 0 if all([report(name, scale, Path(folder)) for scale in scales for name in names]) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
