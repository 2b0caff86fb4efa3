"""Points that lie hundreds of millions of steps away. unit/stops_test.c compares nearer ones with tracing."""
import json

from harness import PLAIN, ROOT, TestCase, jvmscope

FAR = """public class Far {
    static long sum;
    static void spin() {
        for (int i = 0; i < 30_000_000; i++) sum += i;
    }
    public static void main(String[] args) throws Exception {
        String word = new java.util.Scanner(System.in).next();
        if (args.length > 0) new Thread(() -> { }).start();
        spin();
        System.out.println(word);
    }
}
"""
STEPS_PER_ROUND = 10


class FarPoints(TestCase):
    def far(self, *arguments, after=()):
        return jvmscope(*arguments, self.write("Far.java", FAR), *after, executable=PLAIN, stdin="typed\n")

    def step(self, point, *flags, after=()):
        run = self.far("state", "--at", point, *flags, after=after)
        self.assertEqual(run.returncode, 0, run.stderr)
        return json.loads(run.stdout)["step"]

    def test_each_round_of_a_loop_within_a_line_counts(self):
        """With a second thread, one VM finds the step and another shows it, without asking for input."""
        for after in [], ["threads"]:
            near, far = (self.step(f"Far.java:4#{count}", after=after) for count in (100_000, 25_100_000))
            self.assertEqual(far - near, 25_000_000 * STEPS_PER_ROUND)

    def test_the_last_time_is_told_in_either_mode(self):
        for mode in "-Xint", "-Xmixed":
            run = self.far("state", "--at", "Far.java:4#99000000", mode)
            self.assertIn("the last time is #30000001.", run.stderr)

    def test_to_counts_on_the_way_to_from(self):
        first = self.step("Far.java:4#20000000")
        for start in "Far.java:4#20000000", first:
            run = self.far("trace", "--from", start, "--to", "Far.java:4#20000002")
            events = map(json.loads, run.stdout.splitlines())
            steps = [event["step"] for event in events if "explanation" in event]
            self.assertEqual(steps, list(range(first, first + 2 * STEPS_PER_ROUND)))
        run = self.far("trace", "--from", "Far.java:10", "--to", "Far.spin@2#9000000")
        self.assertIn("comes before", run.stderr)

    def test_a_picture_after_the_loop(self):
        run = self.far("record", "-o", self.folder / "far.svg", "--at", "Far.java:10")
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertIn(str(sum(range(30_000_000))), (self.folder / "far.svg").read_text())

    def test_a_line_beyond_a_summarised_heap(self):
        point, program = "ManyNodes.java:24#3", [ROOT / "tests/samples/ManyNodes.java", 30_000]
        whole, brief = (self.state("--at", point, "-Xmn16m", "--max-objects", most, *program)
                        for most in (100_000, 1000))
        self.assertEqual(brief["threads"], whole["threads"])
        eden = brief["heap"]["eden"]
        count = len(eden["objects"]) + eden["summarised"]["count"]
        self.assertEqual(count, len(whole["heap"]["eden"]["objects"]))

    def test_the_end_of_a_long_recording(self):
        recording = self.folder / "far.jvms"
        self.assertEqual(self.far("record", "-o", recording, "--max-steps", 5_000_000).returncode, 0)
        self.output("record", "-o", self.folder / "end.svg", "--at", "end", recording, executable=PLAIN)
        self.assertIn("5,000,000", (self.folder / "end.svg").read_text())
