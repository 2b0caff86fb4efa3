"""What a teacher can shape: slides of text or a picture, choices, later answers, notes, a shorter course."""
import base64
import json
import re
import struct
import zlib

from browser import Browser
from harness import PLAIN, ROOT, TestCase, execute, jvmscope
from test_handout import slides_of, text_of, whole_picture

MARKUP = "</pre><img src=x onerror=alert(1)> & <!--"


def png(width, height, pixel=b"\xff\0\0\xff"):
    """Of one colour, with its alpha."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress((b"\0" + pixel * width) * height))
    return b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b"")


def ask(question, **more):
    return {"question": question, "answer": {"text": "heap"}, **more}


WRONG = [{"text": "stack", "why": "Only a `reference` is there."}, "register"]
TALK = [
    {"heading": "Places", "text": f"-\xa0one\n```\nclass A {{ int x; }}\n{MARKUP}\n```", "notes": "Wait."},
    {"picture": {"en": "red.png", "zh": "art\\clear.png"}, "alt": MARKUP},
    ask("Where is it?", distractors=WRONG, answer_at="end"),
    ask("And its class object?"),
    {"caption": "Both."},
    {"heading": "At last", "id": "end"},
]

# The stops of a lesson without a program, the text at which its mistake is placed, and a part of the message.
MISTAKES = [
    ([{"text": "x", "at": "end"}], '"at"', 'with "text" shows no program, so it cannot have "at"'),
    ([{"text": "x"}, {"caption": "y", "steps": 1}], '"steps"', 'has no "program" so far'),
    ([{"text": "It is {pc}."}], '"text"', 'has no "program" so far'),
    ([{"question": "x", "answer": "pc"}, {"text": "y"}], '"answer"', 'has no "program" so far'),
    ([{"caption": "x"}], "{", 'has no "program"'),
    ([{"text": "```\nclass A { }"}], '"text"', "must end with one"),
    ([{"text": "x\n" * 20}], '"text"', "more than 20 lines"),
    ([{"text": "x", "notes": "n" * 2001}], '"notes"', "more than 2000 characters"),
    ([{"text": "x", "alt": "y"}], '"alt"', "which this stop lacks"),
    ([{"picture": 7}], '"picture"', "some text"),
    ([{"picture": "none.png"}], '"picture"', "no file"),
    ([{"picture": "art"}], '"picture"', "no file"),
    ([{"picture": "../outside.png"}], '"picture"', "outside the lesson's folder"),
    ([{"picture": "link.png"}], '"picture"', "outside the lesson's folder"),
    ([{"picture": "photo.jpg"}], '"picture"', "not a PNG file"),
    ([{"picture": "empty.png"}], '"picture"', "not a PNG file"),
    ([{"picture": "cut.png"}], '"picture"', "damaged or cut short"),
    ([{"picture": "wide.png"}], '"picture"', "more than 5120 pixels"),
    ([{"picture": "heavy.png"}], '"picture"', "more than 32 MB"),
    ([{"question": "x", "answer": "In the heap"}, {"text": "y"}], '"answer"', '{"text": "…"}'),
    ([{"text": "x", "answer_at": "a"}], '"answer_at"', 'goes with a "question"'),
    ([ask("x", answer_at=2), {"text": "y"}], '"answer_at"', 'the "id" of a later stop'),
    ([ask("x", answer_at="a", id="a"), {"text": "y"}], '"answer_at"', "No later stop"),
    ([{"text": "x", "id": "a"}, {"id": "a", "text": "y"}], '"id": "a", ', "Rename one"),
    ([ask("x", answer_at="a"), {"answer": {"text": "z"}, "question": "y"}, {"text": "y", "id": "a"}],
     '"answer": {"text": "z"}', "Stop 3 answers the question of stop 1"),
]


class Slides(TestCase):
    def lesson(self, stops, **members):
        self.write("talk/red.png", png(40, 30))
        self.write("talk/art/clear.png", png(40, 30, b"\0\0\xff\0"))
        return self.write("talk/talk.json", json.dumps({"title": "t", "stops": stops, **members}))

    def page(self, lesson):
        """By a copy of the program, which has no player beside it."""
        execute("cp", PLAIN, self.folder)
        self.output("lesson", "-o", self.folder / "page.html", lesson, executable=self.folder / "jvmscope")
        return self.folder / "page.html"

    def test_a_mistake_is_told_with_its_place_and_cause(self):
        self.write("talk/photo.jpg", b"\xff\xd8\xff\xe0")
        self.write("talk/empty.png", b"")
        self.write("talk/cut.png", png(40, 30)[:-30])
        self.write("talk/wide.png", png(5121, 1))
        with self.write("talk/heavy.png", png(1, 1)).open("ab") as heavy:
            heavy.truncate(33 << 20)
        (self.folder / "talk/link.png").symlink_to(self.write("outside.png", png(1, 1)))
        for stops, place, cause in MISTAKES:
            with self.subTest(cause):
                lesson = self.lesson(stops)
                run = jvmscope("lesson", "--check", lesson, executable=PLAIN)
                self.assertEqual(run.returncode, 1)
                self.assertIn(f"talk.json:1:{lesson.read_text().index(place) + 1}: ", run.stderr)
                self.assertIn(cause, run.stderr)

    def test_a_lesson_without_a_program_needs_no_jdk(self):
        lesson = self.lesson(TALK, notes="Hello\x1b[2J")
        script = self.output("lesson", "--check", "--jdk", self.folder, lesson)
        for part in ("t\n    Notes: Hello[2J", "class A { int x; }", "Question until stop 6: Where is it?",
                     "1. ✓ heap", "3. ✗ stack - Only a", "We asked: Where is it?\n    Answer: heap"):
            self.assertIn(part, script)
        self.assertNotIn("Hard to read", script)

    def test_the_example_of_the_manual(self):
        example = re.findall(r"```json\n(.*?)```", (ROOT / "docs/lessons.md").read_text(), re.DOTALL)[1]
        self.write("heap.png", png(4, 3))
        script = self.output("lesson", "--check", self.write("a.json", example), executable=PLAIN)
        self.assertIn("Answer: In the heap", script)

    def test_stills_have_the_picture_and_no_notes(self):
        lesson = self.lesson(TALK)
        self.output("lesson", "-o", self.folder / "a.svg", lesson)
        first, second = ((self.folder / f"a-0{number}.svg").read_text() for number in (1, 2))
        self.assertLess({"Places", "one"}, set(whole_picture(first)))
        self.assertNotIn("Wait", first)
        self.assertNotIn("<img", first)
        self.assertIn(base64.b64encode(png(40, 30)).decode(), second)
        for language, colour in ("en", b"\xff\0\0"), ("zh", b"\xff\xff\xff"):
            still = self.folder / "a.png"
            self.output("lesson", "-o", still, "--stop", 2, "--size", "640x480", "--theme", "dark",
                        "--lang", language, lesson, executable=PLAIN)
            centre = ["-vf", "crop=2:2:320:260", "-f", "rawvideo", "-pix_fmt", "rgb24"]
            execute("ffmpeg", "-i", still, *centre, "-y", self.folder / "raw")
            self.assertEqual((self.folder / "raw").read_bytes(), 4 * colour)

    def test_an_export_never_replaces_a_picture_of_its_lesson(self):
        lesson = self.lesson(TALK)
        run = jvmscope("lesson", "-o", self.folder / "talk/red.png", "--stop", 1, lesson, executable=PLAIN)
        self.assertNotEqual(run.returncode, 0)
        self.assertEqual((self.folder / "talk/red.png").read_bytes(), png(40, 30))

    def test_nothing_on_the_way_gives_a_later_answer_away(self):
        stops = [
            {"heading": "Before any program"},
            {"program": "lessons/Aliases.java", "at": "Aliases.java:11", "panels": "heap",
             "question": "Is it kept?", "answer": "reach #2", "answer_at": "reach"},
            {"question": "How large?", "answer": "size twin", "answer_at": "size"},
            {"text": "`twin` has {value twin.lives}."},
            {"at": "Aliases.java:12", "caption": "c"},
            {"caption": "c", "id": "size"},
            {"caption": "c", "id": "reach"},
        ]
        slides = slides_of(self.page(self.lesson(stops)))
        self.assertIn("twin has 9.", text_of(slides[4]))
        self.assertEqual(["#3 Cat ?" in text_of(slides[number]) for number in (3, 5, 6)], [True, True, False])
        self.assertEqual(["garbage" in text_of(slide) for slide in slides[3:8]], [False] * 4 + [True])
        self.assertIn("We asked Is it kept?\nAnswer garbage", text_of(slides[7]))

    def test_a_page_marks_a_later_answer_only_there_and_shows_notes_when_asked(self):
        browser = Browser(self.folder / "profile")
        self.addCleanup(browser.close)
        browser.open(self.page(self.lesson(TALK)).as_uri() + "#1")

        def shown(selector=".shown"):
            return browser.value(f"document.querySelector('{selector}').innerText")

        self.assertIn(MARKUP, shown())
        self.assertNotIn("Wait.", shown())
        browser.press("PageDown")
        images = browser.value("[...document.images].map((image) => [image.naturalWidth, image.alt])")
        self.assertEqual(images, [[40, MARKUP]])
        browser.press("PageDown", "3")
        self.assertRegex(shown(), "Noted")
        self.assertNotRegex(shown(), "✗|reference")
        browser.press("End", "PageUp")
        self.assertRegex(shown(), r"(?s)Where is it\?.*heap.*You said: stack ✗ Only a reference is there")
        browser.press("PageUp", "PageUp", "PageUp", "1")
        self.assertIn("✓ Right", shown())

        browser.call("Emulation.setEmulatedMedia", media="print")
        self.assertIn("stack: Only a reference is there.", shown('[id="6"]'))
        self.assertNotIn("Wait.", shown("main"))
        browser.press("n")
        self.assertIn("Wait.", shown("main"))

    def test_the_first_course_is_a_part_of_the_whole_in_whole_chapters(self):
        whole, first = (self.output("lesson", "--list", "--course", name, executable=PLAIN).split()
                        for name in ("whole", "first"))
        self.assertLess(set(first), set(whole))
        guide = (ROOT / "docs/teaching.md").read_text().partition("### A first programming course")[2]
        self.assertEqual(re.findall(r"`([\w-]+)`", guide)[: len(first)], first)
        for names in whole, first:
            lessons = [json.loads((ROOT / f"assets/lessons/{name}.json").read_text()) for name in names]
            chapters = [lesson["chapter"]["en"] for lesson in lessons]
            self.assertEqual(chapters, sorted(chapters, key=chapters.index))
        self.assertIn("whole or first", jvmscope("lesson", "--course", "x", executable=PLAIN).stderr)
