"""Lessons that teachers write: their format, their mistakes, and their export."""
import html
import json
import re
import xml.etree.ElementTree as ElementTree

from browser import Browser
from harness import PLAIN, ROOT, TestCase, execute, jvmscope

MARKUP = '</script><img src=x onerror="document.title=1"> & ]]> <!--'
GREETER = """import java.util.Scanner;
public class Greeter {
    public static void main(String[] args) {
        String line = new Scanner(System.in).nextLine();
        int[] numbers = {3, 4};
        System.out.println(args[0] + line); // </svg><b>
    }
}
"""
LONG_LOOP = """public class LongLoop {
    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 50_000_000; i++) sum += i * 31L ^ sum;
        System.out.println(sum);
    }
}
"""

# A stop of a lesson on Call.java, the text at which its mistake is placed, and a part of the message.
MISTAKES = [
    ('{"captoin": "x"}', '"captoin"', '"captoin" is not known here'),
    ('{"caption": "x", "caption": "y"}', '"caption": "y"', "is given twice"),
    ('{"caption": "x" "at": "end"}', '"at"', "not valid JSON"),
    ('{"at": "end"}', "{", "says nothing"),
    ('{"caption": {"en": "中文", "fr": "x"}}', '"fr"', "Use one of: en, zh"),
    ('{"caption": "%s"}' % ("x" * 601), '"caption"', "more than 600 characters"),
    ('{"caption": "x", "at": "line 5"}', '"at"', "is not a point"),
    ('{"caption": "x", "steps": -1}', '"steps"', "whole number"),
    ('{"caption": "x", "zoom": "big"}', '"zoom"', "from 0.5 to 1.5"),
    ('{"caption": "x", "play": "yes"}', '"play"', "true or false"),
    ('{"caption": "x", "view": "stack"}', '"view"', "overview, bytecode"),
    ('{"caption": "x", "panels": ["source", ["heap", "hep"]]}', '"hep"', "no panel"),
    ('{"caption": "x", "panels": []}', '"panels"', "from 1 to 4 entries"),
    ('{"caption": "x", "highlight": ["pc", "line five"]}', '"line five"', "needs a number"),
    ('{"caption": "{sise a}"}', '"caption"', "nothing that the VM can be asked"),
    ('{"question": "x", "answer": "7"}', '"answer"', "nothing that the VM can be asked"),
    ('{"question": "x"}', '"question"', "go together"),
    ('{"question": "x", "answer": "pc"}', '"answer"', "this is the last"),
    ('{"caption": "x", "conceal": "heap"}', '"conceal"', 'goes with a "question"'),
    ('{"question": "x", "answer": "pc", "distractors": [7]}, {"caption": "y"}', "7", "some text"),
    ('{"question": "x", "answer": "pc", "distractors": [{"why": "z"}]}, {"caption": "y"}', '"why"', "beside"),
    ('{"caption": "x", "facts": {"pc": [1]}}', '"pc"', "A fact is"),
    ('{"caption": "x", "program": "Nowhere.java"}', '"program"', "no file"),
    ('{"caption": "x", "flags": "-XX:+UseZGC"}', '"flags"', "UseZGC"),
    ('{"caption": "x", "flags": "Other.java"}', '"flags"', "no flag of a run"),
    ('{"caption": "x", "flags": "--them dark"}', '"flags"', "Did you mean --theme?"),
    ('{"caption": "x", "flags": "--sede 3"}', '"flags"', "Did you mean --seed?"),
    (
        '{"caption": "x", "at": "Call.add", "facts": {"value a": 99}}',
        '"value a"',
        "is 100 here, but the lesson says 99",
    ),
    ('{"caption": "x", "versus": "-Xfast"}', '"versus"', "-Xfast"),
    ('{"caption": "{versus pc}"}', '"caption"', "no second run"),
    ('{"caption": "{value total}"}', '"caption"', 'no variable "total"'),
    ('{"caption": "x", "at": "Call.java:99"}', '"at"', "never reached"),
    ('{"caption": "x", "at": "end"}, {"at": "Call.add", "caption": "y"}', '"at": "Call.add"', "comes before"),
    ('{"caption": "x", "until": {"frames": 9}}', '"until"', "The run ends"),
    ('{"caption": "x"}, {"caption": "y", "thread": "Bob"}', '"thread"', "cannot be made to run"),
    ('{"caption": "x", "panels": "source", "highlight": "eden"}', '"highlight"', "not on show"),
]

VERSION_1 = ROOT / "tests/version1"

# What each slide of outdated.json says in this run, from the first stop on. None stands for no correction.
CORRECTIONS = [
    None,
    "The space of kept is Old, where the lesson expects S1. The used part of eden is 0 B",
    "The VM cannot tell the size of #2000: what the lesson names is not there.",
    "The run does not reach gc:1 from here. So the picture stays where it was.",
    "This stop goes on from one that the run does not reach.",
    "The run reaches Counter.java:11 before the previous stop",
    None,
    "The run ends without a step at which the state of the thread Bob is BLOCKED.",
    "The run does not reach Counter.java:99 from here.",
    None,
    "The thread Carl cannot be made to run here.",
    "The run ends before it has taken this stop's steps.",
    "Not all of this may hold: the run differs from the lesson at stops 2, 3, 4, 5, 6, 8, 9, 11, 12.",
]


class Lessons(TestCase):
    def greeter(self):
        self.write("Greeter.java", GREETER)
        stops = [
            {"at": "Greeter.java:6", "caption": "{value numbers[1]} {{in braces}} `a<b`"},
            {"question": {"en": "What is printed?", "zh": "打印什么？"}, "answer": "output"},
            {"at": "Greeter.java:7", "panels": [["source", "console"]], "caption": MARKUP},
        ]
        lesson = {"title": MARKUP, "program": "Greeter.java", "arguments": ["a b"], "input": MARKUP + "\n"}
        return self.write(
            "greeter.json", json.dumps({**lesson, "stops": stops}, indent=1, ensure_ascii=False)
        )

    def test_values_and_answers_come_from_the_run(self):
        lesson = self.greeter()
        script = self.output("lesson", "--check", lesson)
        for part in ("4 {in braces}", "Question: What is printed?", f"Answer: a b{MARKUP}"):
            self.assertIn(part, script)
        self.assertIn("打印什么？", self.output("lesson", "--check", "--lang", "zh", lesson, executable=PLAIN))
        lesson.write_bytes(b"\xef\xbb\xbf" + lesson.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(self.output("lesson", "--check", lesson, executable=PLAIN), script)

    def test_a_lesson_of_version_1_holds(self):
        script = self.output("lesson", "--check", VERSION_1 / "lesson.json", executable=PLAIN)
        for part in ("32 B, {in all}", "Answer: Old", "Ann holds 1", "does Bob", "Hello, class: 1 against 0"):
            self.assertIn(part, script)

    def assert_corrected(self, slides):
        """Takes the text of each slide of outdated.json. Spaces are left out, since lines are wrapped."""
        slides = ["".join(slide.split()) for slide in slides]
        for slide, correction in zip(slides[1:], CORRECTIONS, strict=True):
            if correction:
                self.assertIn("".join(correction.split()), slide)
            self.assertEqual("Inthisrun" in slide or "Whatthelessonsays" in slide, bool(correction), slide)
        self.assertRegex(slides[2], "AnswerOld.*AswrittenItisstillyoung")
        self.assertIn("AswrittenIthas(?).", slides[3])
        self.assertNotRegex(slides[4] + slides[5], "Question|Answer")
        self.assertIn("Annholds1.", slides[7])
        self.assertIn("Thecountis2.", slides[10])

    def test_an_outdated_lesson_says_what_the_vm_found(self):
        lesson = VERSION_1 / "outdated.json"
        self.assertIn('"space kept" is "Old" here', self.refusal("--check", lesson, executable=PLAIN))
        self.output("lesson", "-o", self.folder / "slide.svg", lesson)
        slides = sorted(self.folder.glob("slide*"))
        self.assert_corrected(["".join(ElementTree.parse(path).getroot().itertext()) for path in slides])

    def test_the_page_of_an_outdated_lesson(self):
        page = self.folder / "page.html"
        self.output("lesson", "-o", page, VERSION_1 / "outdated.json", executable=PLAIN)
        sections = re.findall(r"<section.*?</section>", page.read_text(), re.DOTALL)
        self.assert_corrected([html.unescape(re.sub(r"<.*?>", "", section)) for section in sections])

    def test_the_example_of_the_manual(self):
        manual = (ROOT / "docs/lessons.md").read_text()
        self.write("Sum.java", re.search(r"```java\n(.*?)```", manual, re.DOTALL)[1])
        lesson = self.write("sum.json", re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])
        self.assertIn("Answer: 7\n", self.output("lesson", "--check", lesson, executable=PLAIN))

    def test_the_manual_names_every_word_that_a_mistake_offers(self):
        manual = (ROOT / "docs/lessons.md").read_text()
        for stop in ('"?": 0', '"caption": "{?}"', '"panels": "?"', '"highlight": "?"'):
            lesson = self.write("a.json", '{"title": "t", "program": "Call.java", "stops": [{%s}]}' % stop)
            offered = jvmscope("lesson", "--check", lesson, executable=PLAIN).stderr.rsplit(": ", 1)[1]
            words = re.findall(r"[a-z][\w-]*", offered)
            self.assertGreater(len(words), 15)
            self.assertEqual([word for word in words if not re.search(f"`{word}[` ]", manual)], [])

    def test_every_panel_can_be_shown_at_any_moment(self):
        offered = jvmscope("record", "--panel", "?", executable=PLAIN).stderr.rsplit(": ", 1)[1]
        stops = [
            {"at": point, "panels": panel, "highlight": panel, "caption": "x"}
            for point in ("0", "gc:0", "end")
            for panel in re.findall(r"[\w-]+", offered)
        ]
        lesson = {"title": "t", "program": "DeadSpace.java", "flags": "-Xmx4k", "stops": stops}
        script = self.output("lesson", "--check", self.write("a.json", json.dumps(lesson)))
        self.assertEqual(script.count("    x\n"), len(stops))

    def refusal(self, *arguments, status=1, **settings):
        run = jvmscope("lesson", *arguments, **settings)
        self.assertEqual((run.returncode, run.stdout, run.stderr.count("\n")), (status, "", 1), run.stderr)
        return run.stderr

    def test_a_mistake_is_told_with_its_place_and_cause(self):
        for stop, place, cause in MISTAKES:
            with self.subTest(stop[:70]):
                lesson = self.write(
                    "a.json", '{"title": "t", "program": "Call.java",\r\n"stops": [\n%s\n]}' % stop
                )
                message = self.refusal("--check", lesson)
                self.assertIn(f"{lesson}:3:{stop.index(place) + 1}: ", message)
                self.assertIn(cause, message)

    def test_a_run_refuses_the_options_of_other_commands(self):
        def options_of(*commands):
            helps = "".join(jvmscope(*command, "--help", executable=PLAIN).stdout for command in commands)
            return set(re.findall(r"^  (-o|--[a-z-]+) ", helps, re.MULTILINE))

        others = options_of([], ["record"], ["lesson"]) - options_of(["run"])
        self.assertIn("--view", others)
        for option in others:
            stops = [{"caption": "x"}]
            text = json.dumps({"title": "t", "program": "Call.java", "flags": option, "stops": stops})
            message = self.refusal("--check", self.write("a.json", text), executable=PLAIN)
            self.assertIn(f"{option} does not apply", message)

    def test_files_that_are_no_lessons(self):
        stops = json.dumps({"title": "t", "program": "Call.java", "stops": [{"caption": "x"}] * 201})
        for content, cause in [
            ("", ":1:1: The file ends"),
            ("[]", ":1:1: This must be an object"),
            ('{"title": "t"}', 'no "program"'),
            ('{\n"title": "中文"}'.encode("gbk"), ":2:11: This is not text in UTF-8"),
            ("[" * 100000, "not valid JSON"),
            (" " * 2**20 + "{}", "larger than 1 MB"),
            (stops, "1 to 200 stops"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(self.write("a.json", content)))

    def test_an_endless_program_is_given_up(self):
        stops = [{"at": "end", "caption": "x", "facts": {"step": "end"}}, {"steps": 1, "caption": "y"}]
        lesson = {
            "title": "t",
            "program": str(ROOT / "tests/samples/Endless.java"),
            "flags": "--max-steps 500",
        }
        path = self.write("a.json", json.dumps({**lesson, "stops": stops}))
        self.assertIn("The run ends at step 500", self.refusal("--check", path, executable=PLAIN))

    def test_a_far_point_is_reached_at_full_speed(self):
        stops = [{"at": f"LongLoop.java:{line}", "caption": "x"} for line in ("4#40000000", "5")]
        lesson = {"title": "t", "program": "LongLoop.java", "flags": "--max-steps 1000000000", "stops": stops}
        self.write("LongLoop.java", LONG_LOOP)
        script = self.output("lesson", "--check", self.write("a.json", json.dumps(lesson)), executable=PLAIN)
        self.assertEqual(re.findall(r"step (\d+)", script), ["559999990", "700000007"])

    def test_mistakes_in_the_call(self):
        for arguments, cause in [
            ("nothing", "--list"),
            ("-o a.pdf calls", ".html"),
            ("-o a.html", "Name the lesson"),
            ("-o a.png --stop 99 calls", "--stop"),
            ("--list --check", "one of them"),
            ("calls race", "one too many"),
        ]:
            with self.subTest(arguments):
                self.assertIn(
                    cause, self.refusal(*arguments.split(), status=2, cwd=self.folder, executable=PLAIN)
                )
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_stills_keep_text_as_text(self):
        self.output("lesson", "-o", self.folder / "slide.svg", self.greeter(), executable=PLAIN)
        slides = sorted(self.folder.glob("slide*"))
        self.assertEqual([path.name for path in slides], [f"slide-0{number}.svg" for number in range(5)])
        texts = ["".join(ElementTree.parse(path).getroot().itertext()) for path in slides]
        self.assertIn(f"a b{MARKUP}", texts[3])
        self.assertIn("</svg><b>", texts[1])
        self.assertNotIn("</svg><b>", texts[2])  # a comment could give the answer away

    def test_a_film_lasts_long_enough_to_be_read(self):
        for name in ("calls.mp4", "calls.gif"):
            with self.subTest(name):
                film = self.folder / name
                self.output(
                    "lesson", "-o", film, "--size", "640x480", "--fps", "2", "calls", executable=PLAIN
                )
                probe = execute(
                    "ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "json", film
                )
                self.assertTrue(70 < float(json.loads(probe.stdout)["format"]["duration"]) < 180)

    def test_the_page_in_a_browser(self):
        page = self.folder / "page.html"
        self.output("lesson", "-o", page, self.greeter())
        browser = Browser(self.folder / "profile")
        self.addCleanup(browser.close)
        browser.open(page.as_uri())

        def seen():
            return browser.value("document.querySelector('main').innerText")

        self.assertIn(MARKUP, seen())
        browser.press("ArrowRight")
        self.assertIn("4 {in braces} a<b", seen())
        self.assertIn("Program counter", seen())
        self.assertGreater(browser.value("document.querySelector('.shown svg').clientHeight"), 300)
        browser.press("PageDown")
        self.assertIn("What is printed?", seen())
        self.assertNotIn("a b<", seen())
        browser.click(".shown .reveal")
        self.assertIn(f"Answer a b{MARKUP}", seen())
        browser.press(".")
        self.assertEqual(seen(), "")
        browser.press("PageUp", "PageUp")
        self.assertEqual(browser.value("[location.hash, count.textContent]"), ["#2", "2 / 3"])
        browser.press("End", "ArrowRight", "ArrowLeft")
        self.assertEqual(browser.value("location.hash"), "#3")

        self.assertEqual(browser.value("[document.title, document.images.length]"), [MARKUP, 0])
        ids = browser.value("[...document.querySelectorAll('[id]')].map((element) => element.id)")
        self.assertEqual(len(ids), len(set(ids)))
        requests = [each["request"]["url"] for each in browser.heard("Network.requestWillBeSent")]
        self.assertEqual((requests, browser.heard("Runtime.exceptionThrown")), ([page.as_uri()], []))
