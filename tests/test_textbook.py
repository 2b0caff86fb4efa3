"""What sets mark-sweep, mark-compact and reference counting apart. test_collectors.py has what they share."""
import collections

from harness import JDK, PLAIN, ROOT, TestCase, jvmscope
from test_programs import Program

GRAPH = Program(ROOT / "tests/samples/RandomGraph.java", JDK)
COUNTED = Program(ROOT / "tests/samples/Counted.java", JDK)
GAPS = Program(ROOT / "classes/MarkSweep.java", JDK)


def call(collector, size, program, *arguments):
    return ["--collector", collector, size, "-cp", program.classes(), program.source.stem, *arguments]


def objects_of(state):
    return state["heap"]["heap"]["objects"]


def references_in(item):
    if isinstance(item, dict) and item.get("type") == "ref":
        yield item["value"]
    elif isinstance(item, (dict, list)):
        for part in item.values() if isinstance(item, dict) else item:
            yield from references_in(part)


class FreeList(TestCase):
    def test_only_compaction_makes_room_in_a_fragmented_heap(self):
        self.assertEqual(self.output("run", *call("mark-sweep", "-Xmx4k", GAPS)), "No room.\n")
        self.assertEqual(self.output("run", *call("mark-compact", "-Xmx4k", GAPS)), "It fits.\n")
        state = self.state("--at", "gc:2:end", *call("mark-sweep", "-Xmx4k", GAPS))
        self.assertEqual([block["size"] for block in state["collector"]["free_list"]], [96, *[320] * 4, 520])
        self.assertEqual(state["heap"]["heap"]["used"], 4096 - 96 - 4 * 320 - 520)

    def test_each_object_gets_the_block_that_the_sentence_names(self):
        """The sentence walks along the gaps between the model's objects, and the VM searches its tree."""
        for collector, size in ("mark-sweep", "-Xmx16k"), ("reference-counting", "-Xmx24k"):
            run = call(collector, size, GRAPH, 3, 150)
            said, sentence = {}, ""
            for event in self.trace(*run, executable=PLAIN):
                if event["event"] == "allocate" and "first free block" in sentence:
                    said[event["id"]] = int(sentence.split(" at Heap+")[1].split(".")[0])
                sentence = event.get("explanation", "")
            placed = {each["id"]: each["offset"] for each in objects_of(self.state(*run, executable=PLAIN))}
            still_there = said.keys() & placed.keys()
            self.assertGreater(len(still_there), 3, collector)
            self.assertEqual({id: said[id] for id in still_there}, {id: placed[id] for id in still_there})

    def test_a_heap_of_real_size_grows_and_is_used_again(self):
        for collector in "mark-sweep", "mark-compact", "reference-counting":
            run = ["-Xms2m", *call(collector, "-Xmx8m", COUNTED, "churn")]
            self.assertEqual(self.output("run", *run, executable=PLAIN), "grown true\n")


class Counting(TestCase):
    def run_counted(self, part, *options):
        return self.output("run", *options, *call("reference-counting", "-Xmx64k", COUNTED, part))

    def test_a_count_is_the_number_of_references_in_frames_and_objects(self):
        run = call("reference-counting", "-Xmx24k", COUNTED, "shuffle")
        events = self.trace(*run, executable=PLAIN)
        steps = [event["step"] for event in events if event["event"] == "instruction"]
        for step in steps[50:-50:len(steps) // 6]:
            state = self.state("--at", step, *run, executable=PLAIN)
            cells = [each for each in objects_of(state) if each["class"] == "Counted$Cell"]
            found = collections.Counter(references_in([state["threads"], objects_of(state)]))
            self.assertEqual({each["id"]: each["count"] for each in cells},
                             {each["id"]: found[each["id"]] for each in cells})
            self.assertGreater(min(each["count"] for each in cells), 0)

    def test_a_run_that_skips_comes_to_the_state_of_one_that_is_traced(self):
        """The one that skips looks at the stack only now and then."""
        run, file = call("reference-counting", "-Xmx24k", GRAPH, 7, 400), self.folder / "run.jvms"
        self.output("record", "-o", file, *run, executable=PLAIN)
        last = self.state(file, executable=PLAIN)["step"]
        self.assertGreater(last, 60000)
        for step in last // 2, last * 3 // 4, "end":
            skipped, traced = (self.state("--at", step, *each, executable=PLAIN) for each in (run, [file]))
            self.assertEqual(skipped["step"], traced["step"])
            self.assertEqual(*([(each["id"], each["offset"], each["count"]) for each in objects_of(state)]
                               for state in (skipped, traced)))

    def test_references_and_finalizers_need_no_collection(self):
        self.assertEqual(self.run_counted("references"), "weak true\nsoft false\nfinalized\nphantom true\n")

    def test_the_programs_cycles_leak_until_memory_runs_out_and_the_jdks_do_not(self):
        self.assertEqual(self.run_counted("cycles"), "own kept, the JDK's freed\nown freed\n")

    def test_another_threads_variable_counts(self):
        self.assertEqual(self.run_counted("threads", "--gc-stress"), "held true\nheld false\n")

    def test_a_life_story_ends_with_the_count(self):
        run = ["--collector", "reference-counting", "-Xmx4k", "classes/ReferenceCounting.java"]
        file = self.folder / "run.jvms"
        self.output("record", "-o", file, *run, executable=PLAIN)
        releases = {each["id"]: each["step"] for each in self.trace(file) if each["event"] == "gc_release"}
        self.assertEqual(list(releases), [2, 3, 4, 1])
        last = self.state("--object", 3, file)["object"]["story"][-1]
        self.assertEqual((last["event"], last["step"]), ("freed", releases[3]))


class Picture(TestCase):
    def test_it_is_labelled_and_says_nothing_of_generations(self):
        for collector, words in ("mark-sweep", "Free list"), ("reference-counting", "count 1"):
            file = self.folder / "heap.svg"
            self.output("record", "-o", file, "--view", "heap", "--at", "MarkSweep.java:16",
                        *call(collector, "-Xmx4k", GAPS))
            for expected in "a textbook model, not HotSpot", words:
                self.assertIn(expected, file.read_text())
            self.assertNotRegex(file.read_text(), r"Eden|Old|\bage\b")

    def test_a_second_run_may_have_another_collector(self):
        run = jvmscope("--versus", "--collector sweep", *call("mark-sweep", "-Xmx4k", GAPS))
        self.assertEqual(run.returncode, 2, run.stderr)
        self.assertIn("no collector called 'sweep'", run.stderr)
