"""A lesson or a run as a web page: the plain document, its pack, and what a question keeps back."""
import base64
import getpass
import html
import json
import re
import shutil
import zlib

from browser import Browser
from harness import JDK, PLAIN, ROOT, TestCase, execute, jvmscope
from test_course import LESSONS, compiled
from test_privacy import unpacked

# Probes that pick among what any picture has: its spaces, its values, the colours of its legend.
AMONG_WHAT_SHOWS = ("space", "value", "operands", "visible", "colour")
FORETELLING = ("promoted next", "The next survivors go here", "are promoted here")


def text_of(markup):
    return html.unescape(re.sub(r"<.*?>", "", markup))


def slides_of(page):
    return re.findall(r"<section.*?</section>", page.read_text(), re.DOTALL)


def whole_picture(slide):
    return [text_of(text) for text in re.findall(r"<text.*?</text>", slide.partition("</svg>")[0])]


def transcript(slide):
    """The lines of each panel, by its title."""
    panels = re.findall(r"<h3>(.*?)</h3>(.*?)</ul>", slide, re.DOTALL)
    return {text_of(title): text_of(lines).strip().split("\n") for title, lines in panels}


def spellings(slide):
    return json.loads(html.unescape(re.search(r'data-spellings="(.*?)"', slide)[1]))


def faults(stop, slide):
    """Of the picture at a question."""
    probe, answer = stop["answer"].split()[0], spellings(slide)[0]
    panels = transcript(slide)
    source = panels.pop("Source", [""])
    state = " | ".join(line for title, lines in panels.items() if title != "Bytecode" for line in lines)
    yield from (words for words in FORETELLING if words in state)
    if probe in ("objects", "space", "reach", "used", "garbage") and "garbage" in state:
        yield "garbage"
    is_telling = len(answer) > 1 and probe not in AMONG_WHAT_SHOWS
    if is_telling and re.search(rf"(?<![\w#.]){re.escape(answer)}(?![\w.]| K?B)", state):
        yield answer
    shown = whole_picture(slide)
    code = [line for line in source[1:] if not re.fullmatch(r"\d+ +}", line)]  # that may join the line above
    if any(number not in shown for line in code for number in re.findall(r"^(?:▶ )?(\d+)", line)):
        yield source[0]


class Handout(TestCase):
    def executable(self, player=None):
        """A copy, since the player is looked for beside it."""
        if player:
            self.write("bin/player.html", player)
        (self.folder / "bin").mkdir(exist_ok=True)
        execute("cp", "-n", PLAIN, self.folder / "bin")  # a file that this process had open could not be run
        return self.folder / "bin/jvmscope"

    def page(self, lesson, *options):
        page = self.folder / "page.html"
        self.output("lesson", "-o", page, *options, lesson, executable=self.executable())
        return slides_of(page)

    def lesson(self, *stops, **members):
        lesson = {"title": "t", "program": "lessons/Layout.java", "flags": "-Xmx4k", "stops": stops}
        return self.write("lesson.json", json.dumps(lesson | members))

    def test_no_question_of_the_course_is_given_away_or_lacks_its_source(self):
        found = []
        for name, lesson in LESSONS.items():
            slides = self.page(compiled(17) / f"{name}.json")
            for number, stop in enumerate(lesson["stops"], 1):
                if "question" in stop:
                    if isinstance(stop["answer"], str):
                        found += [f"{name} {number}: {fault}" for fault in faults(stop, slides[number])]
                    ids = [each.get("id") for each in lesson["stops"]]
                    answering = ids.index(stop["answer_at"]) + 1 if "answer_at" in stop else number + 1
                    question = re.search(r'"question"><b>.*?</b> (.*)</p>', slides[number])[1]
                    asked = f'<summary class="asked">(<b>.*?</b> )?{re.escape(question)}'
                    self.assertRegex(slides[answering], asked)
        self.assertEqual(found, [])

    def test_stills_keep_the_answer_back_too(self):
        def still(name, stop):
            path = self.folder / "still.svg"
            self.output("lesson", "-o", path, "--stop", stop, compiled(17) / f"{name}.json", executable=PLAIN)
            return whole_picture(path.read_text())

        self.assertIn("waiting at pc ?", still("time-slices", 3))
        self.assertNotIn("garbage", " ".join(still("young-collection", 4)))
        self.assertIn("garbage", " ".join(still("young-collection", 3)))

    def test_an_answer_that_is_on_show_already_is_covered(self):
        question = {"at": "Layout.java:13", "panels": "heap", "question": "?", "answer": "size order"}
        slides = self.page(self.lesson(question, {"steps": 1, "caption": "c"}))
        self.assertIn("#3 Order ?", transcript(slides[1])["Heap"])
        self.assertIn("#3 Order 32 B", transcript(slides[2])["Heap"])
        self.assertEqual(spellings(slides[1]), ["32 B", "32", "32 bytes"])

    def test_the_answer_stands_among_its_choices(self):
        slides = self.page(self.lesson(
            {"at": "Layout.java:13", "question": "?", "answer": "space order"},
            {"question": "?", "answer": "size order", "distractors": ["100 B", "{size empty}", "32 B", "<"]},
            {"caption": "c"},
        ))
        choices = [list(map(text_of, re.findall('<button.*"choice".*', slide))) for slide in slides[1:3]]
        self.assertEqual(choices, [["Eden", "S0", "S1", "Old", "freed"], ["16 B", "32 B", "100 B", "<"]])

    def test_a_wrong_choice_is_told_its_reason(self):
        wrong = [{"text": "16 B", "why": {"en": "Only `<empty>` takes {size empty}."}}, "100 B",
                 {"text": "32 B", "why": "This is no longer wrong."}]
        self.page(self.lesson(
            {"at": "Layout.java:13", "question": "?", "answer": "size order", "distractors": wrong},
            {"caption": "c"},
        ))
        browser = Browser(self.folder / "profile")
        self.addCleanup(browser.close)
        browser.open((self.folder / "page.html").as_uri() + "#1")
        verdicts = []
        for number in 1, 3, 2:
            browser.click(f".choice:nth-of-type({number})")
            verdicts.append(browser.value("document.querySelector('output').innerText.trim()"))
        self.assertEqual(verdicts, ["✗ Not right Only <empty> takes 16 B.", "✗ Not right", "✓ Right"])

    def test_the_text_of_a_picture_reads_in_order(self):
        slides = self.page(compiled(17) / "calls.json")
        panels = transcript(next(each for each in slides if "waiting at pc" in each and "<h3>Source" in each))
        stack = " | ".join(panels["Thread main"])
        self.assertRegex(stack, r"Program counter.*Call\.add.*0 a: 100; 1 b: 98.*Call\.main.*Native")
        self.assertEqual(len([line for line in panels["Source"] if line.startswith("▶")]), 1)
        diagram = transcript(self.page(compiled(17) / "linked-list.json")[4])["Objects"]
        self.assertLessEqual({"head → #2", "#5 Node: value = 2, next = #4"}, set(diagram))

    def test_a_pack_shows_what_the_vm_shows(self):
        """They choose threads, and have two runs side by side."""
        for name in "race", "escape-analysis":
            with self.subTest(name):
                lesson = compiled(17) / f"{name}.json"
                self.output("lesson", "-o", f"{self.folder}/{name}/", lesson, executable=PLAIN)
                packed = slides_of(self.folder / name / "en.html")
                self.assertEqual([slide.partition(">")[2] for slide in packed],
                                 [slide.partition(">")[2] for slide in self.page(lesson)])
                self.assertIn(LESSONS[name]["title"]["zh"], slides_of(self.folder / name / "zh.html")[0])

    def test_a_pack_tells_nothing_of_its_author(self):
        program = shutil.copy(ROOT / "classes/Call.java", self.write("QZXfolder/empty", "").parent)
        stop = {"at": "end", "panels": ["command", "heap"], "caption": "c", "versus": "-Dother=QZXsecond"}
        lesson = self.lesson({"caption": "c"}, stop, program=program, flags="-Dsecret=QZXvalue")
        self.output("lesson", "-o", f"{self.folder}/pack/", lesson, executable=PLAIN)
        files = sorted((self.folder / "pack").iterdir())
        self.assertEqual([path.stem for path in files], ["1", "2", "3", "en", "en", "pack", "zh", "zh"])
        for path in files:
            content = unpacked(path) if path.suffix == ".jvms" else path.read_bytes()
            if path.suffix == ".bin":
                self.assertEqual(zlib.decompress(content), path.with_suffix(".html").read_bytes())
            private = ["QZX", self.folder.name, str(JDK), str(ROOT), f"/{getpass.getuser()}/"]
            self.assertEqual([text for text in private if text.encode() in content], [], path.name)

    def test_a_pack_replaces_nobody_elses_files(self):
        own = self.write("1.jvms", "mine")
        run = jvmscope("lesson", "-o", f"{self.folder}/", "calls", executable=PLAIN)
        self.assertEqual((run.returncode, own.read_text()), (1, "mine"))
        self.assertIn("a folder of its own", run.stderr)

    def test_the_player_goes_into_the_page_with_its_files(self):
        def files_in(page):
            self.assertTrue(page.read_text().endswith("<!-- player --></body>\n</html>\n"))
            blocks = re.findall(r'data-file="(.*?)">(.*?)</script>', page.read_text())
            return {name: base64.b64decode(text) for name, text in blocks}

        page, program = self.folder / "a.html", compiled(17) / "Call.class"
        refusal = jvmscope("record", "-o", page, program, executable=self.executable())
        self.assertEqual((refusal.returncode, refusal.stderr.count("\n"), page.exists()), (1, 1, False))
        self.assertIn("make web", refusal.stderr)

        here = {"executable": self.executable("<!-- player -->"), "env": {"TMPDIR": str(self.folder / "bin")}}
        self.output("record", "-o", page, "--from", "2", program, **here)
        recording = self.write("run.jvms", files_in(page)["run.jvms"])
        self.assertEqual(self.trace(recording, executable=PLAIN)[0]["step"], 2)
        self.output("lesson", "-o", page, compiled(17) / "calls.json", **here)
        self.assertEqual(list(files_in(page)), ["pack.json", "1.jvms", "zh.html"])
        self.assertEqual(list(self.folder.glob("bin/jvmscope-*")), [])
