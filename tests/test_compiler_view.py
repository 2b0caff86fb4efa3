"""What the viewer learns of the compiler is the same however a step is reached, and a recording keeps it."""
import platform
import unittest

from harness import PLAIN, ROOT, TestCase, demo, execute

HAS_BACK_END = platform.machine() == "x86_64"

BOXED = """public class Boxed {
    interface Source { int next(); }
    static class One implements Source { public int next() { return 1; } }
    static class Two implements Source { public int next() { return 2; } }
    int value;

    static int sum(Source source) {
        Boxed box = new Boxed();
        box.value = 5;
        return source.next() + box.value;
    }

    public static void main(String[] args) {
        Source one = new One(), two = new Two();
        sum(one); sum(one); sum(one); sum(one); sum(two);
    }
}"""


class CompilerView(TestCase):
    def test_a_deoptimisation_is_a_step_and_the_code_is_not_entrant(self):
        steps = self.trace(*demo("Deoptimisation"), executable=PLAIN)
        lost = [step for step in steps if step["event"] == "deoptimise"]
        self.assertEqual([(step["method"], step["reason"]) for step in lost],
                         [("cost", "other_class"), ("paint", "other_class")])
        cache = self.state("--at", "end", *demo("Deoptimisation"), executable=PLAIN)["code_cache"]
        self.assertEqual([each["not_entrant"] for each in cache["methods"] if each["method"] == "cost"],
                         ["other_class", None])

    def test_the_step_tells_of_the_objects_that_are_made_after_all(self):
        source = self.write("Boxed.java", BOXED)
        steps = self.trace("-Xmixed", "-XX:CompileThreshold=2", source, executable=PLAIN)
        lost = next(step for step in steps if step["event"] == "deoptimise")
        self.assertEqual(lost["objects"], 1)
        self.assertIn("1 replaced object is allocated after all", lost["explanation"])
        self.assertEqual([step["class"] for step in steps
                          if step["event"] == "allocate" and step["step"] == lost["step"]], ["Boxed"])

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
