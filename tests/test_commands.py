"""`state` and `trace`, with their points."""
import subprocess

from harness import PLAIN, TestCase, demo, jvmscope, main_class


def top_frame(state):
    return state["threads"][0]["frames"][0]


def objects_of(state, name):
    return [each for space in state["heap"].values() for each in space["objects"] if each["class"] == name]


class State(TestCase):
    def test_before_an_instruction(self):
        state = self.state("--at", "Frames.compute@9", *demo("Frames"))
        self.assertEqual(
            state["explanation"], "Pops 3 and 10 from the operand stack, multiplies them, and pushes 30."
        )
        self.assertEqual([frame["method"] for frame in state["threads"][0]["frames"]], ["compute", "main"])
        self.assertEqual(top_frame(state)["line"], 8)
        self.assertEqual(
            top_frame(state)["stack"], [{"type": "int", "value": 3}, {"type": "int", "value": 10}]
        )
        this = {"name": "this", "type": "ref", "value": objects_of(state, "Frames")[0]["id"]}
        a, b = ({"name": name, "type": "int", "value": value} for name, value in (("a", 1), ("b", 2)))
        self.assertEqual(top_frame(state)["locals"], [this, a, b, None])
        self.assertEqual(state["heap"]["eden"]["capacity"], 1024)
        self.assertEqual(
            state["heap"]["eden"]["used"], sum(each["size"] for each in state["heap"]["eden"]["objects"])
        )
        app = next(loader for loader in state["metaspace"]["loaders"] if loader["name"] == "app")
        self.assertEqual(
            [(each["name"], each["state"]) for each in app["classes"]],
            [("Frames", "initialized"), ("User", "initialized")],
        )

    def test_an_object_is_garbage_as_soon_as_its_frame_is_gone(self):
        for point, reachable in ("Frames.java:16", [True, True]), ("Frames.java:21", [True, False]):
            state = self.state("--at", point, *demo("Frames"))
            self.assertEqual([each["reachable"] for each in objects_of(state, "User")], reachable)

    def test_the_end_is_the_default_and_output_stays_inside(self):
        state = self.state("tests/samples/Echo.java", stdin='a "b" 中\n')
        self.assertEqual(state["console"], '[a "b" 中]\ndone\n')
        self.assertEqual(state["end"], {"reason": "finished", "status": 0})

    def test_a_collection_from_start_to_end(self):
        before, after = (self.state("--at", point, *demo("SmallHeap")) for point in ("gc:0", "gc:0:end"))
        self.assertLess(after["step"], 300)
        alive = {each["id"] for each in before["heap"]["eden"]["objects"] if each["reachable"]}
        self.assertEqual({each["id"] for each in after["heap"]["s1"]["objects"]}, alive)
        self.assertEqual({each["age"] for each in after["heap"]["s1"]["objects"]}, {1})
        self.assertEqual((before["collections"], after["collections"]), (0, 1))

    def test_occurrences(self):
        self.assertEqual(
            top_frame(self.state("--at", "Recursion.factorial#4", *demo("Recursion")))["locals"][0]["value"],
            2,
        )
        # The calls that return to line 9 do not reach it again.
        self.assertEqual(
            top_frame(self.state("--at", "Recursion.java:9#4", *demo("Recursion")))["locals"][0]["value"], 2
        )
        self.assertIn(
            "the last time is #4", jvmscope("state", "--at", "Recursion.java:9#5", *demo("Recursion")).stderr
        )
        self.assertEqual(
            top_frame(self.state("--at", "SmallHeap.java:15#3", *demo("SmallHeap")))["locals"][3]["value"], 2
        )

    def test_a_point_that_is_never_reached(self):
        for point in "100000", "gc:0", "Frames.java:4", "Frames.missing":
            run = jvmscope("state", "--at", point, *demo("Frames"))
            self.assertEqual((run.returncode, run.stdout), (1, ""))
            self.assertIn(f"The point {point} is never reached", run.stderr)

    def test_the_step_limit_ends_an_endless_program(self):
        state = self.state("--max-steps", "1000000", "tests/samples/Endless.java")
        self.assertEqual((state["step"], state["end"]["reason"]), (1000000, "step_limit"))


class Trace(TestCase):
    def test_steps_count_up_and_each_is_explained(self):
        events = self.trace(*demo("SmallHeap"))
        steps = [event for event in events if "explanation" in event]
        self.assertEqual([event["step"] for event in steps], list(range(events[-1]["step"])))
        self.assertLessEqual({"survives", "promoted_by_age"}, {event.get("reason") for event in steps})
        self.assertEqual(events[-1]["event"], "end")

    def test_from_and_to_cut_out_a_part(self):
        whole = self.trace(*demo("Call"))
        part = self.trace("--from", "Call.add", "--to", "Call.java:12", *demo("Call"))
        self.assertEqual(
            [event["op"] for event in part],
            ["iload_0", "iload_1", "iadd", "istore_2", "iload_2", "ireturn", "istore_1"],
        )
        self.assertEqual(
            part, [event for event in whole if part[0]["step"] <= event["step"] <= part[-1]["step"]]
        )
        self.assertEqual(jvmscope("trace", "--from", "5", "--to", "2", *demo("Call")).returncode, 2)

    def test_an_exception_searches_frame_by_frame(self):
        events = self.trace(*demo("Unwinding"))
        searches = [
            (event["method"], event["handler"] is not None) for event in events if event["event"] == "unwind"
        ]
        self.assertEqual(searches, [("divide", False), ("share", True), ("share", False), ("main", True)])
        self.assertIn(
            "ArithmeticException", next(event for event in events if event.get("op") == "idiv")["explanation"]
        )
        self.assertEqual(
            "".join(event["text"] for event in events if event["event"] == "output"), "tidy up\nno guests\n"
        )

    def test_a_file_that_cannot_be_written(self):
        for path in self.folder / "missing" / "trace.jsonl", "/dev/full":
            run = jvmscope("trace", "-o", path, *demo("Call"))
            self.assertEqual(run.returncode, 1)
            self.assertIn(f"Cannot write {path}", run.stderr)

    def test_a_run_that_cannot_start_leaves_the_file_alone(self):
        earlier = self.write("trace.jsonl", "earlier")
        self.assertEqual(jvmscope("trace", "-o", earlier, self.folder / "Missing.java").returncode, 1)
        self.assertEqual(earlier.read_text(), "earlier")


class Run(TestCase):
    def test_a_signal_runs_the_shutdown_hooks(self):
        hook = 'Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("bye")));'
        for waiting in ("for (;;) {}", "Thread.sleep(99999);", "System.in.read();"):
            body = f'{hook} System.out.println("ready"); try {{ {waiting} }} catch (Exception e) {{}}'
            call = [PLAIN, "run", self.write("Hook.java", main_class("Hook", body))]
            with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
                try:
                    self.assertEqual(process.stdout.readline(), "ready\n")
                    process.terminate()
                    self.assertEqual((process.wait(60), process.stdout.read()), (143, "bye\n"))
                finally:
                    process.kill()

    def test_add_opens_lets_reflection_into_the_library(self):
        body = 'System.out.print(String.class.getDeclaredFields()[0].trySetAccessible());'
        source = self.write("Peek.java", main_class("Peek", body))
        self.assertEqual(self.output("run", source), "false")
        self.assertEqual(self.output("run", "--add-opens", "java.base/java.lang=ALL-UNNAMED", source), "true")
