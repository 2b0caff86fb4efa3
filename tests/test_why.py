"""`state --object`, and a short pass of random input through the window's code."""
import json

from harness import ROOT, SANITIZED, TestCase, demo, execute, jvmscope

LEAK = ["-Xmn16k", "-Xmx1m", "tests/scenes/Leak.java", 100]


class Why(TestCase):
    def life(self, number, point, program):
        run = jvmscope("state", "--at", point, "--object", number, *program)
        self.assertEqual(run.returncode, 0, run.stderr)
        return json.loads(run.stdout)["object"]

    def test_a_freed_object_has_its_whole_story(self):
        life = self.life(17, "end", LEAK)
        self.assertEqual((life["class"], life["state"], life["path"]), ("[I", "freed", None))
        born, dropped, freed = life["story"]
        self.assertEqual((born["event"], born["op"], born["line"]), ("allocated", "newarray", 21))
        self.assertEqual((dropped["op"], dropped["reference"]["name"]), ("ireturn", "scratch"))
        self.assertEqual((freed["event"], freed["collection"]["number"]), ("freed", 0))

        earlier = self.life(17, dropped["step"], LEAK)
        self.assertEqual(earlier["story"], [born])
        self.assertEqual([link["name"] for link in earlier["path"]], ["scratch", "elementData", "[0]"])
        self.assertEqual(earlier["retained_bytes"], 416)

    def test_a_promotion_comes_with_its_numbers(self):
        life = self.life(2, "end", demo("Ageing"))
        moves = life["story"][1:]
        self.assertEqual([(move["to"], move["age"]) for move in moves], [("s1", 1), ("s0", 2), ("old", 2)])
        self.assertIn("threshold of 2", moves[-1]["explanation"])
        (root,) = life["path"]
        self.assertEqual((root["kind"], root["name"]), ("static", "Ageing.config"))

    def test_a_number_that_was_never_given_out_is_refused(self):
        run = jvmscope("state", "--at", 3, "--object", 500, "classes/Frames.java")
        self.assertEqual((run.returncode, run.stdout), (1, ""))
        self.assertIn("No object 500 has been allocated by step 3", run.stderr)


class Monkey(TestCase):
    def test_random_input_does_no_harm(self):
        run = execute(SANITIZED.parent / "tests/tools/monkey", 1, 150, ROOT / "classes/WeakAndSoft.java",
                      cwd=self.folder)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertIn("150 inputs", run.stdout)
