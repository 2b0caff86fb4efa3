"""Programs that are too much, every way of stopping jvmscope, and the code that threads share."""
import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import monsters
from harness import BUILD, JDK, PLAIN, ROOT, TestCase, execute

PATIENCE = 40  # seconds; only a failing test waits that long


class MonsterTest(TestCase):
    """A hundredth of the usual size: `make stamina` has the whole."""

    def check(self, name, scale=0.01):
        run, state, window = monsters.measure(name, scale, self.folder)
        self.assertEqual((run.status, state.status, window.status), (1, 0, 0), window.output)
        self.assertIn("--max-steps", run.output)
        self.assertIn("going to the start", json.loads(window.output)["frames"])
        self.assertLess(max(one.megabytes for one in (run, state, window)), 250)


def load_tests(loader, suite, _pattern):
    for name in monsters.MONSTERS:
        members = {"runTest": lambda self, name=name: self.check(name), "__module__": __name__}
        suite.addTest(type(name, (MonsterTest,), members)())
    return suite


def live_sessions():
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, _, session = path.read_text().rpartition(")")[2].split()[:4]
            if state != "Z":
                yield int(session)


class StoppingTest(TestCase):
    def start(self, *arguments, **environment):
        """In a session of its own, by which its children are known."""
        temporary = self.folder / "temporary"
        temporary.mkdir(exist_ok=True)
        process = subprocess.Popen(
            [str(word) for word in (PLAIN, *arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "TMPDIR": str(temporary), **environment},
            start_new_session=True,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds() and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertTrue(holds())

    def expect_end(self, process, status):
        self.assertEqual(process.wait(PATIENCE), status)
        self.wait_until(lambda: process.pid not in live_sessions())
        for leftovers in "temporary/*", "cache/jvmscope/classes/*":
            self.assertEqual(list(self.folder.glob(leftovers)), [])

    def start_compiling(self, *command, **environment):
        """With a javac that would never finish."""
        started = self.folder / "started"
        started.unlink(missing_ok=True)
        self.write("jdk/release", (JDK / "release").read_text())
        self.write("jdk/bin/javac", f"#!/bin/sh\n: >'{started}'\nexec sleep 600\n").chmod(0o755)
        arguments = *command, "--jdk", self.folder / "jdk", monsters.SOURCE
        process = self.start(*arguments, XDG_CACHE_HOME=str(self.folder / "cache"), **environment)
        self.wait_until(started.exists)
        return process

    def test_a_signal_while_javac_runs(self):
        for command, send, number in ("run", os.killpg, signal.SIGINT), ("state", os.kill, signal.SIGTERM):
            process = self.start_compiling(command)
            send(process.pid, number)
            self.expect_end(process, -number)

    def test_closing_the_window_while_javac_runs(self):
        command = "Xvfb", "-displayfd", "1", "-nolisten", "tcp"
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        process = self.start_compiling(DISPLAY=f":{server.stdout.readline().strip()}", SDL_VIDEODRIVER="x11")
        process.send_signal(signal.SIGINT)  # SDL makes the same event of it as of the window's button
        self.expect_end(process, 0)

    def test_a_closed_pipe(self):
        process = self.start("trace", monsters.SOURCE, "printing", 0)
        process.stdout.readline()
        process.stdout.close()
        self.expect_end(process, -signal.SIGPIPE)

    def test_ctrl_c_while_the_journal_has_a_temporary_file(self):
        source = self.write("Drain.java", DRAIN)
        process = self.start("state", source)
        process.stdin.write(bytes(20 << 20))
        links = [link.readlink() for link in Path(f"/proc/{process.pid}/fd").iterdir()]
        self.assertIn(self.folder / "temporary", [link.parent for link in links])
        process.send_signal(signal.SIGINT)
        self.expect_end(process, -signal.SIGINT)


DRAIN = """class Drain {
    public static void main(String[] args) throws Exception {
        System.in.transferTo(java.io.OutputStream.nullOutputStream());
    }
}"""


class RaceTest(TestCase):
    def test_the_ring_and_the_journal_under_thread_sanitizer(self):
        for name in "channel_test", "journal_test":
            run = execute(ROOT / "scripts/watch-threads", BUILD / f"watched/shared_{name}")
            self.assertEqual(run.returncode, 0, run.stderr[:4000])
