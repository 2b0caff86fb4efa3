"""What `state` and `trace` tell of the memory model, live and from a recording."""
from harness import PLAIN, ROOT, TestCase, demo, jvmscope

LESSONS = ROOT / "classes/lessons"


class Visibility(TestCase):
    def state(self, *arguments):
        return super().state(*arguments, executable=PLAIN)

    def sentences(self, *arguments):
        return " ".join(event.get("explanation", "") for event in self.trace(*arguments, executable=PLAIN))

    def test_a_stale_read_has_its_choices_and_its_reason_in_a_recording_too(self):
        trace = self.trace("--max-steps", "60", *demo("StopFlag"), executable=PLAIN)
        first, second, *_ = (event for event in trace if event["event"] == "read")
        self.assertEqual([choice["value"] for choice in first["choices"]], [True, False])
        self.assertEqual((first["variable"], first["chosen"], first["choices"][0]["line"]), ("stop", 1, 19))
        self.assertEqual(
            first["explanation"], "worker sees false: nothing orders main's stop = true before this read."
        )

        live = self.state("--at", str(second["step"]), *demo("StopFlag"))
        seen = {view["thread"]: view["values"] for view in live["memory"]["variables"][0]["seen"]}
        self.assertEqual(seen, {"main": [True], "worker": [True, False]})
        self.assertEqual([race["field"] for race in live["races"]], ["stop"])
        recording = self.folder / "run.jvms"
        self.output("record", "-o", recording, "--max-steps", "60", *demo("StopFlag"), executable=PLAIN)
        played = self.state("--at", str(second["step"]), recording)
        for member in "memory", "races", "explanation":
            self.assertEqual(played[member], live[member])

    def test_a_store_waits_in_its_buffer(self):
        memory = self.state("--at", "Reordering.java:10", *demo("Reordering"))["memory"]
        (variable,) = memory["variables"]
        writes = [(each["value"], "buffered" in each) for each in variable["writes"]]
        self.assertEqual(writes, [(1, True), (0, False)])
        seen = {view["thread"]: view["values"] for view in variable["seen"]}
        self.assertEqual(seen, {"Ann": [1], "Bob": [0]})

    def test_a_certain_read_names_its_edge(self):
        self.assertIn(
            "writer's data = 42 happens-before this read, by the edge from ready = true to ready → true.",
            self.sentences("--memory", "java", LESSONS / "Handoff.java"),
        )
        edges = self.state("--at", "end", LESSONS / "Edges.java")["memory"]["edges"]
        self.assertEqual(
            [(edge["from"]["explanation"], edge["to"]["explanation"]) for edge in edges],
            [("start", "begins"), ("unlock key", "lock key"), ("ends", "join")],
        )

    def test_a_stale_read_loses_an_update(self):
        sentences = self.sentences("--memory", "java", *demo("Race"))
        self.assertIn("That loses an update: Bob read 0 there", sentences)

    def test_each_kind_of_race_has_its_remedy(self):
        races = self.state("--at", "end", ROOT / "tests/scenes/Races.java")["races"]
        expected = [
            ((30, 38), "Only Ann holds the lock left. Hold it around both, or make the field volatile."),
            ((32, 39), "Make flag volatile"),
            ((33, 40), "Make box volatile"),
            ((7, 40), "or make this field final"),
            ((17, 17), "Even a volatile field would lose updates"),
            ((18, 18), "An element cannot be volatile"),
            ((20, 20), "They hold different locks, left and right."),
            ((22, 22), "Hold one lock around both calls, or use ConcurrentHashMap."),
        ]
        lines = [tuple(access["line"] for access in race["accesses"]) for race in races]
        self.assertEqual(lines, [pair for pair, _ in expected])
        for race, (_, remedy) in zip(races, expected):
            self.assertIn(remedy, race["remedy"])

    def test_a_lesson_cannot_pick_a_value_that_no_read_offers(self):
        stops = '{"until": {"step": "read"}, "caption": "a"}, {"read": "7", "caption": "b"}'
        lesson = f'{{"title": "t", "program": "StopFlag.java", "flags": "--memory java", "stops": [{stops}]}}'
        run = jvmscope("lesson", "--check", self.write("pick.json", lesson), executable=PLAIN)
        self.assertEqual(run.returncode, 1)
        self.assertIn('No read can return "7" here', run.stderr)
