"""Fusing must leave no trace: a run that skips ahead stops in the very frame of a traced run."""
import json
import random

from harness import PLAIN, ROOT, TestCase, javac, jvmscope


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
