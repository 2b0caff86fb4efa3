"""Fusing must leave no trace: a run that skips ahead stops in the very frame of a traced run."""
import json
import random

from harness import JDK, PLAIN, ROOT, TestCase, execute, javac, jvmscope
from random_code import random_program


class Fusing(TestCase):
    def test_a_skip_through_hot_code_ends_where_tracing_does(self):
        javac("-g", "-d", self.folder, ROOT / "tests/programs/vm/HotLoops.java")
        program = ["-Xmn256k", "-cp", self.folder, "HotLoops"]
        lines = jvmscope("trace", "--max-steps", "60000", *program, executable=PLAIN).stdout.splitlines()
        steps = [line for line in lines[40000:] if '"event":"instruction"' in line]
        for traced in map(json.loads, random.Random(1).sample(steps, 8)):
            state = json.loads(jvmscope("state", "--at", traced["step"], *program, executable=PLAIN).stdout)
            frame = state["threads"][0]["frames"][0]
            for key in ("method", "pc", "locals", "stack"):
                self.assertEqual(frame[key], traced[key], f"step {traced['step']}")

    def test_random_hot_code_gives_what_java_does(self):
        for seed in range(2):
            source = self.folder / "RandomCode.java"
            source.write_text(random_program(seed))
            javac("-d", self.folder, source)
            expected = execute(JDK / "bin/java", "-Xint", "-cp", self.folder, "RandomCode").stdout
            self.assertTrue("NullPointerException" in expected and "OutOfBoundsException" in expected)
            for mode in ("-Xint", "-Xmixed"):
                run = jvmscope("run", mode, "-XX:CompileThreshold=200", "-cp", self.folder, "RandomCode",
                               executable=PLAIN)
                for actual, line in zip(run.stdout.splitlines(), expected.splitlines(), strict=True):
                    self.assertEqual(actual, line, f"seed {seed}, {mode}")
