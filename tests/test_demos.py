"""The collector's demos must print what they print on HotSpot, and show what their comments promise."""
import functools
import re
import threading

from harness import BUILD, JDK, PLAIN, ROOT, SANITIZED, TestCase, demo, execute, javac

COMPILING = threading.Lock()

# What the explanations must say, in this order.
PROMISES = {
    "Ageing": ["its age becomes 1", "its age becomes 2", "has age 2 and the tenuring threshold is 2"],
    "DynamicThreshold": ["so the threshold becomes 2", "#2 is promoted early, at age 2"],
    "SurvivorOverflow": ["#2 is copied", "#3 needs 320 B and S1 has only", "#4 is copied"],
    "Pretenuring": [r"^Pops #2 \(byte\[232\]\)", r"^#3 .* straight to Old: it takes 256 B, and Pretenure"],
    "BiggerThanEden": [r"^Pops #2 \(byte\[900\]\)", r"^#3 .* straight to Old: .* all of Eden"],
    "CardTable": ["Card 2 is dirty", r"in Old points to #3 \(Entry\)\. #3 is copied"],
    "PromotionGuarantee": ["promoted to Old", "is called off", "a full collection compacts"],
    "PromotionFailure": ["the promotion fails", "The young collection has failed", "#4 .* from Eden to Old"],
    "FullCollection": ["is marked", "will go to Old", "new addresses", "moves from Eden", "slides down"],
    "DeadSpace": ["56 B of dead space"] * 2 + ["slides down by 56 B"],
    "LocalRoots": ["Local slot 1 .* keeps #2", "found 0 B of garbage", "found 520 B of garbage"],
    "WeakAndSoft": ["than the weak reference", "than the soft reference .* memory has run out"],
    "Finalizers": ["has yet to run", "A finalizer still needs", "than the phantom reference"],
    "ClassUnloading": ["System.gc", "The full collection has", "System.gc", "unloaded together"],
    "MetaspaceLimit": ["reached its threshold", "Metaspace still has no room", r"OutOfMemoryError"],
    "DirectMemory": [r"than the phantom reference .*DirectByteBuffer", "System.gc", "OutOfMemoryError"],
    "OutOfMemory": ["clears every soft reference", r"\(OutOfMemoryError|Java heap space"],
    "StringPool": [r'"dukeduke"', r"System.gc\(\) has", r"found [1-9]\d* B of garbage"],
    "ReferenceCounting": ["#2 .* freed at once", "#2 held the last", "#3 held the last", "48 B .* stays"],
    "MarkSweep": ["go on the free list", "the largest block has only 520 B", "the heap is fragmented"],
    "Copying": ["#2 is copied", "#4 is copied", "#10 is copied", "#6 is copied", "was never looked at"],
    "MarkCompact": ["is marked", "will go to", "new addresses", "slides down", "now one block"],
    "Algorithms": ["the heap is fragmented"],
}
COLLECTOR_DEMOS = [*PROMISES, "GrowAndShrink", "Tlabs"]


@functools.cache
def compile_all():
    javac("-g", "-d", BUILD / "demos", *(demo(name)[-1] for name in COLLECTOR_DEMOS))
    return BUILD / "demos"


def call(name):
    with COMPILING:
        return [*demo(name)[:-1], "-cp", compile_all(), name]


def on_hotspot(name):
    """HotSpot refuses a demo's tiny heap and metaspace, so it gets small ones that it can work with."""
    words = (str(word) for word in call(name))
    kept = [re.sub(r"(?<=MetaspaceSize=).*", "4m", word) for word in words if not word.startswith("-Xm")]
    return execute(JDK / "bin/java", "-XX:+UseSerialGC", "-Xmx32m", *kept)


class Demos(TestCase):
    def test_output(self):
        for name in (name for name in COLLECTOR_DEMOS if "--collector" not in demo(name)):
            with self.subTest(name):
                ours, theirs = execute(PLAIN, "run", *call(name)), on_hotspot(name)
                self.assertEqual((ours.returncode, ours.stdout), (theirs.returncode, theirs.stdout))

    def test_events(self):
        for name in COLLECTOR_DEMOS:
            with self.subTest(name):
                run = execute(SANITIZED.parent / "tests/tools/check_events", "65536", "5003", *call(name))
                self.assertEqual(run.returncode, 0, run.stderr[:4000])

    def test_each_keeps_its_promise(self):
        for name, patterns in PROMISES.items():
            with self.subTest(name):
                events = self.trace(*call(name), executable=PLAIN)
                sentences = iter(event.get("explanation", "") for event in events)
                for pattern in patterns:
                    self.assertTrue(any(re.search(pattern, sentence) for sentence in sentences), pattern)

    def test_the_heap_grows_and_shrinks(self):
        events = self.trace(*call("GrowAndShrink"), executable=PLAIN)
        capacities = [event["capacity"] for event in events if event["event"] == "collected"]
        self.assertGreater(max(capacities), 3 * capacities[0])
        self.assertLess(capacities[-1], max(capacities) / 2)

    def test_main_goes_on_in_its_own_tlab(self):
        objects = self.state("--at", "end", *call("Tlabs"), executable=PLAIN)["heap"]["eden"]["objects"]
        classes = [each["class"] for each in sorted(objects, key=lambda each: each["offset"])]
        self.assertLess(classes.index("[I"), classes.index("[J"))  # born last, and yet lower

    def test_all_are_listed(self):
        listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/demos.md").read_text(), re.MULTILINE)
        self.assertCountEqual(listed, [source.stem for source in ROOT.glob("classes/*.java")])
