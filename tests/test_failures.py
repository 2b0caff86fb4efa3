"""What the commands say of a program that fails, or does not end."""
from harness import TestCase, jvmscope

FAILURES = "tests/samples/Failures.java"


class Failures(TestCase):
    def test_an_uncaught_exception_is_a_point_of_a_recording_too(self):
        self.output("record", "-o", self.folder / "run.jvms", FAILURES, "guarded", 0)
        state = self.state("--at", "uncaught", self.folder / "run.jvms")
        self.assertEqual([frame["method"] for frame in state["threads"][0]["frames"]],
                         ["divide", "guarded", "main"])
        self.assertEqual(state["console"], "")

    def test_run_names_the_threads_of_a_forgotten_pool(self):
        run = jvmscope("run", FAILURES, "forgotten", 0)
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stderr, r'main has ended.*"pool-1-thread-1", "pool-1-thread-2".*shutdown\(\)')
