"""What the viewer learns of the compiler is the same however a step is reached, and a recording keeps it."""
import platform
import unittest

from harness import PLAIN, ROOT, TestCase, demo, execute

HAS_BACK_END = platform.machine() == "x86_64"


class CompilerView(TestCase):
    def test_a_deoptimisation_is_a_step_and_the_code_is_not_entrant(self):
        steps = self.trace(*demo("Deoptimisation"), executable=PLAIN)
        lost = [step for step in steps if step["event"] == "deoptimise"]
        self.assertEqual([(step["method"], step["reason"]) for step in lost],
                         [("cost", "other_class"), ("paint", "other_class")])
        cache = self.state("--at", "end", *demo("Deoptimisation"), executable=PLAIN)["code_cache"]
        self.assertEqual([each["not_entrant"] for each in cache["methods"] if each["method"] == "cost"],
                         ["other_class", None])

    def test_keyframes_agree_with_the_events(self):
        for name in "Deoptimisation", "WarmUp":
            run = execute(PLAIN.parent / "tests/tools/check_events", "65536", "53", *demo(name))
            self.assertEqual(run.returncode, 0, run.stderr[:4000])

    def test_samples_are_the_same_at_full_speed_as_in_a_recording(self):
        call = ["-Xmixed", "-XX:CompileThreshold=2000", ROOT / "tests/samples/ShortLived.java", 6000]
        recording = self.folder / "run.jvms"
        self.output("record", "-o", recording, *call, executable=PLAIN)
        skipped, traced = (self.state("--at", "end", *each, executable=PLAIN)["code_cache"]
                           for each in (call, [recording]))
        self.assertEqual(skipped, traced)
        first, *_, last = skipped["stretches"]
        self.assertEqual((first["compiled"], last["compiled"]), (0, last["samples"]))
        self.assertGreater(last["samples"], 16)

    @unittest.skipUnless(HAS_BACK_END, "there is no machine code on this processor")
    def test_a_recording_holds_the_machine_code(self):
        recording, picture = self.folder / "run.jvms", self.folder / "code.svg"
        self.output("record", "-o", recording, *demo("Inlining"), executable=PLAIN)
        self.output("record", "-o", picture, "--panel", "machine-code", "--at", "Inlining.norm#5", recording,
                    executable=PLAIN)
        self.assertIn("safepoint poll", picture.read_text())
