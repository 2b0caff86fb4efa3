"""What the Python tests share: where things are, and how to run jvmscope and the JDK."""
import atexit
import json
import os
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
PLAIN = BUILD / "jvmscope"
SANITIZED = BUILD / "sanitized" / "jvmscope"


def find_jdks():
    for version in (17, 21, 25):
        found = subprocess.run([ROOT / "scripts/find-jdk", str(version)], capture_output=True, text=True)
        if found.returncode == 0:
            yield version, Path(found.stdout.strip())


JDKS = dict(find_jdks())
JDK = JDKS[17]  # its collector is the one that jvmscope follows

# A sanitizer's finding gets a status of its own, so that no test mistakes it for an expected failure.
os.environ.update(
    JAVA_HOME=str(JDK),
    LC_ALL="C.UTF-8",
    XDG_CACHE_HOME=str(BUILD / "test-cache"),
    XDG_CONFIG_HOME=os.devnull,  # no folder, so the window neither finds nor leaves any settings
    G_DEBUG="fatal-criticals",
    G_SLICE="always-malloc",
    ASAN_OPTIONS="exitcode=99",
    UBSAN_OPTIONS="exitcode=99:print_stacktrace=1",
)
for name in ("LANGUAGE", "CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"):
    os.environ.pop(name, None)


def execute(*command, stdin="", cwd=ROOT, env=None, timeout=120):
    """Runs a command to its end, with `env` added to the environment. Its output comes back as text."""
    run = subprocess.run(
        [str(word) for word in command],
        input=stdin.encode(),
        capture_output=True,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        timeout=timeout,
    )
    run.stdout, run.stderr = (stream.decode(errors="backslashreplace") for stream in (run.stdout, run.stderr))
    return run


def jvmscope(*arguments, executable=SANITIZED, **settings):
    return execute(executable, *arguments, **settings)


class Compiler:
    """One JVM for all that a JDK compiles, since starting javac takes far longer than a small file does."""

    def __init__(self, jdk):
        self.command = [jdk / "bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
                        "tests/tools/Compiler.java"]
        self.process = None
        self.lock = threading.Lock()

    def compile(self, arguments):
        """Gives javac's complaints, or nothing if it has succeeded."""
        with self.lock:
            if not self.process:
                self.process = subprocess.Popen(
                    self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT, encoding="utf-8"
                )
                atexit.register(self.process.communicate)
            print(*arguments, sep="\0", file=self.process.stdin, flush=True)
            answer = self.process.stdout.readline()
        return answer.removesuffix("\n").replace("\0", "\n") if answer else "The compiler has died."


COMPILERS = {home: Compiler(home) for home in JDKS.values()}


def javac(*arguments, jdk=JDK):
    complaints = COMPILERS[jdk].compile(arguments)
    assert not complaints, complaints


def main_class(name, statements):
    return f"class {name} {{ public static void main(String[] args) {{ {statements} }} }}"


def demo(name):
    """The arguments that run a demo with its flags."""
    return [*(ROOT / f"classes/{name}.flags").read_text().split(), ROOT / f"classes/{name}.java"]


class TestCase(unittest.TestCase):
    maxDiff = 2000

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        """Writes text or bytes into the test's folder, and gives the path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def output(self, *arguments, **settings):
        """What a jvmscope that must succeed prints."""
        run = jvmscope(*arguments, **settings)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        return run.stdout

    def state(self, *arguments, **settings):
        return json.loads(self.output("state", *arguments, **settings))

    def trace(self, *arguments, **settings):
        return [json.loads(line) for line in self.output("trace", *arguments, **settings).split("\n") if line]
