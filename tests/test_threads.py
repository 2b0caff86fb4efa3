"""What a state and a trace say about threads: their turns, their locks and their deadlocks."""
from harness import PLAIN, ROOT, TestCase, demo

BUSY = ROOT / "tests/samples/Busy.java"
TANGLES = ROOT / "tests/scenes/Tangles.java"


class ThreadsTest(TestCase):
    def waits(self, state):
        return {
            thread["name"]: (thread["waits_for"]["kind"], thread["waits_for"].get("thread"))
            for thread in state["threads"]
            if "waits_for" in thread
        }

    def test_a_deadlock_of_monitors(self):
        state = self.state(*demo("Deadlock"))
        self.assertEqual(state["end"]["reason"], "deadlock")
        self.assertEqual([cycle["threads"] for cycle in state["deadlocks"]], [["Ann", "Bob"]])
        self.assertEqual(
            [(lock["kind"], lock["owner"], lock["entering"]) for lock in state["locks"]],
            [("monitor", "Ann", ["Bob"]), ("monitor", "Bob", ["Ann"])],
        )
        self.assertRegex(state["explanation"], r"Ann waits for the monitor of knife .*, which Bob holds")

    def test_a_deadlock_of_locks_is_told_while_main_still_runs(self):
        state = self.state("--at", "Tangles.mark", TANGLES, "locks", "5")
        (cycle,) = state["deadlocks"]
        self.assertEqual([name[-1] for name in cycle["threads"]], list("01234"))
        self.assertEqual(
            [(lock["class"], lock["owner"][-1], lock["entries"]) for lock in state["locks"]],
            [("java.util.concurrent.locks.ReentrantLock", digit, 2) for digit in "01234"],
        )
        steps = self.trace(TANGLES, "locks", "5", executable=PLAIN)
        self.assertEqual(sum("Deadlock." in step.get("explanation", "") for step in steps), 1)

    def test_waits_with_a_time_limit_are_no_deadlock(self):
        state = self.state("--at", "Tangles.mark", TANGLES, "timed", "2", executable=PLAIN)
        self.assertEqual([kind for kind, _ in self.waits(state).values()], ["lock", "lock"])
        self.assertEqual(state["deadlocks"], [])

    def test_deadlocks_through_join_and_class_initialization(self):
        for tangle, waits in {
            "join": {"main": ("join", "child"), "child": ("monitor", "main")},
            "self": {"main": ("join", "main")},
            "classes": {"main": ("class", "farmer"), "farmer": ("class", "main")},
        }.items():
            state = self.state(TANGLES, tangle, executable=PLAIN)
            self.assertEqual(self.waits(state), waits)
            self.assertEqual([cycle["threads"] for cycle in state["deadlocks"]], [list(waits)])

    def test_a_standstill_without_a_cycle(self):
        state = self.state(TANGLES, "forgotten")
        self.assertEqual((state["end"]["reason"], state["deadlocks"]), ("deadlock", []))
        self.assertEqual([kind for kind, _ in self.waits(state).values()], ["lock", "signal", "notify"])
        self.assertIn("which leaver has never unlocked", state["explanation"])

    def test_a_notified_thread_is_blocked_until_the_monitor_is_free(self):
        state = self.state("--at", "ProducerConsumer.java:15", *demo("ProducerConsumer"), executable=PLAIN)
        self.assertEqual(state["threads"][0]["state"], "BLOCKED")
        self.assertEqual(self.waits(state), {"main": ("monitor", "producer")})

    def explained_turns(self, *arguments):
        """The explanations of the steps before which another thread has run, checked against the steps."""
        steps = [step for step in self.trace(*arguments, executable=PLAIN) if "explanation" in step]
        turns = []
        for before, step in zip(steps, steps[1:]):
            text = step["explanation"]
            has_changed = before["thread"] != step["thread"] or "without a step" in text
            self.assertEqual(f"{step['thread']} runs." in text, has_changed, step)
            turns += [text] * has_changed
        return " ".join(turns)

    def test_each_change_of_thread_is_explained(self):
        turns = self.explained_turns(*demo("Deadlock")) + self.explained_turns(BUSY)
        for reason in ("yielded", "ended", "waits for", "time slice", "without a step"):
            self.assertIn(reason, turns)
