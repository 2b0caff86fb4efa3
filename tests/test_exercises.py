"""jvmscope exercises: answers that are the VM's, pages that keep them back, and marking in a browser."""
import base64
import html
import json
import re
import shutil
from collections import namedtuple

from browser import Browser
from harness import JDK, PLAIN, ROOT, SANITIZED, TestCase, execute, javac, jvmscope, main_class
from test_handout import slides_of, text_of, transcript

SHOP = ROOT / "tests/samples/Shop.java"
AGEING = ROOT / "classes/Ageing.java"
MARK_SWEEP = ROOT / "classes/MarkSweep.java"
SMALL_HEAP = ["-Xmn2k", "-Xmx4k", "-XX:SurvivorRatio=2", "-XX:MaxTenuringThreshold=2"]
PRINTED = "</script><b>left</b> < 62"

Question = namedtuple("Question", "id kind text answer choices asked answered markup")


def questions_of(sheet):
    def find(pattern, markup):
        return text_of(re.search(pattern, markup)[1])

    return [
        Question(find(r'id="(.*?)"', asked), find(r'data-kind="(.*?)"', asked),
                 find(r"</b> (.*?)</h2>", asked), find(r"<samp>(.*?)</samp>", key),
                 [html.unescape(choice) for choice in re.findall(r'" value="(.*?)"', asked)],
                 int(find(r'data-asked="(\d+)', key)), int(find(r'data-answered="(\d+)', key)), asked)
        for asked, key in zip(slides_of(sheet), slides_of(sheet.with_stem(sheet.stem + "-key")), strict=True)
    ]


def spelled(slot):
    if slot["type"] != "ref":
        return str(slot["value"]).lower()
    return f"#{slot['value']}".replace("-", "r") if slot["value"] else "null"


class Exercises(TestCase):
    def ask(self, *arguments, executable=PLAIN, **settings):
        self.sheet = self.folder / "sheet.html"
        self.output("exercises", "-o", self.sheet, *arguments, executable=executable, **settings)
        return questions_of(self.sheet)

    def compiled(self, source):
        """Its class, with the source beside it."""
        javac("-g", shutil.copy(source, self.folder))
        return self.folder / f"{source.stem}.class"

    def program(self, statements):
        source = self.write("Main.java", main_class("Main", "\n" + statements.replace("; ", ";\n") + "\n"))
        javac("-g", source)
        return self.folder / "Main.class"

    def test_answers_about_code_are_those_of_the_trace(self):
        program = self.compiled(SHOP)
        steps = {event["step"]: event for event in self.trace(program, executable=PLAIN) if "stack" in event}
        questions = self.ask("--questions", "14", program)
        for question in questions:
            after = steps[question.answered]
            with self.subTest(question.text):
                if question.kind == "operands":
                    self.assertEqual(question.answer, ", ".join(map(spelled, after["stack"])))
                elif question.kind == "jump":
                    self.assertEqual(int(question.answer), steps[question.asked + 1]["pc"])
                elif question.kind == "value":
                    name = re.search(r"value of (\w+)", question.text)[1]
                    values = {slot["name"]: spelled(slot) for slot in after["locals"] if slot}
                    self.assertEqual(question.answer, values[name])
                elif question.kind == "frames":
                    state = self.state("--at", question.answered, program, executable=PLAIN)
                    self.assertEqual(int(question.answer), len(state["threads"][0]["frames"]))
                elif question.kind == "output":
                    real = execute(JDK / "bin/java", "Shop", cwd=program.parent)
                    self.assertEqual(question.answer + "\n", real.stdout)
                elif question.kind == "reachable":
                    alive = {26: [2, 3, 4], 28: [4]}[int(re.search(r"\d+", question.text)[0])]
                    expected = [f"#{n} Item" for n in alive if f"#{n} Item" in question.choices]
                    self.assertEqual(question.answer, ", ".join(expected) or "none of them")
        self.assertLessEqual({"operands", "jump", "value", "frames", "output", "reachable", "allocation"},
                             {question.kind for question in questions})

    def test_answers_about_collections_are_those_of_the_heap(self):
        runs = [SMALL_HEAP, ["--collector", "mark-sweep", "-Xmx4k"], ["--collector", "copying", "-Xmx4k"],
                ["-XX:+UseParallelGC", *SMALL_HEAP], ["-XX:+UseG1GC", "-Xmx4k"]]
        for flags in runs:
            with self.subTest(flags):
                run = [*flags, self.compiled(MARK_SWEEP if "mark-sweep" in flags else AGEING)]
                questions = {question.kind: question for question in self.ask("--questions", "3", *run)}
                for question in filter(None, map(questions.get, ("survivors", "promotion"))):
                    heap = self.state("--at", question.answered, *run, executable=PLAIN)["heap"]
                    spaces = {f"#{each['id']}": name for name, space in heap.items()
                              if isinstance(space, dict) for each in space.get("objects", [])}
                    if question.kind == "promotion":
                        subject = re.search(r"#\d+", question.text)[0]
                        self.assertEqual(question.answer.lower(), spaces[subject])
                    else:
                        alive = [choice for choice in question.choices if choice.split()[0] in spaces]
                        self.assertEqual(question.answer, ", ".join(alive) or "none of them")
                    self.assertNotRegex(text_of(question.markup), "garbage|promoted|survivors go")
                self.assertIn("survivors", questions)
                self.assertEqual("promotion" in questions, "mark-sweep" not in flags)

    def test_the_method_that_catches_is_not_the_one_with_finally(self):
        source = self.write("Main.java", """class Main {
            static int divide(int n) { try { return 1 / n; } catch (NullPointerException e) { return 0; } }
            static void tidy() { try { divide(0); } finally { divide(1); } }
            static void guard() { try { tidy(); } catch (RuntimeException e) { } }
            public static void main(String[] args) { try { guard(); } catch (ArithmeticException e) { } }
        }""")
        javac("-g", source)
        questions = self.ask("--questions", "4", self.folder / "Main.class")
        self.assertEqual([each.answer for each in questions if each.kind == "catch"], ["Main.guard()"])

    def test_without_a_source_it_asks_about_bytecode(self):
        javac("-d", self.folder / "deep/er/classes", SHOP)
        questions = self.ask("--questions", "3", "-cp", "deep/er/classes", "Shop", cwd=self.folder)
        self.assertEqual({question.kind for question in questions}, {"operands", "allocation", "jump"})
        for question in questions:
            self.assertEqual(set(transcript(question.markup)) & {"Source", "Bytecode"}, {"Bytecode"})

    def test_a_seed_gives_other_questions_and_always_the_same(self):
        def sheet(seed):
            questions = self.ask("--seed", seed, "--questions", "4", self.compiled(SHOP))
            return [(question.text, question.answer) for question in questions], self.sheet.read_text()

        first = sheet(1)
        self.assertEqual(sheet(1), first)
        self.assertNotEqual(sheet(2)[0], first[0])

    def test_the_page_keeps_its_answers_back(self):
        questions = self.ask("--lang", "zh", "--exam", "--questions", "6", self.compiled(SHOP))
        page = self.sheet.read_text()
        for text in "GIVEAWAY", 'data-solution="', "<samp", "<b>left":
            self.assertNotIn(text, page)
        self.assertIn('lang="zh-Hans"', page)
        self.assertNotIn(PRINTED, html.unescape(page))
        value, = (question for question in questions if question.kind == "value")
        name = re.search(r"<code>(\w+)</code>", value.markup)[1]
        self.assertRegex(text_of(value.markup), r"\bi\W+\d|count\W+20")  # as variables are shown
        self.assertNotRegex(text_of(value.markup), rf"\b{name}\W+{value.answer}\b")

    def test_it_asks_about_any_program(self):
        programs = {
            "endless": "int x = 3; while (true) {\nx = x * 7 % 101; }",
            "reading": "int x = new java.util.Scanner(System.in).nextInt(); int y = x * 3; y++;",
            "throwing": "int x = 6; int y = x * 7; y /= x - 6;",
            "deadlocked": "int x = 6; Thread t = new Thread(() -> {\nwhile (true) "
                          "java.util.concurrent.locks.LockSupport.park(); }); t.start(); int y = x * 7; y++;",
        }
        for name, statements in programs.items():
            with self.subTest(name):
                questions = self.ask("--questions", "2", self.program(statements), stdin="14\n")
                self.assertEqual(len(questions), 2)
                if name == "reading":
                    self.assertRegex(text_of(questions[-1].markup), r"\b14\b")

    def test_it_touches_no_file_and_tells_no_folder(self):
        kept = self.write("kept.txt", "mine")
        program = self.program('String here = new java.io.File("").getAbsolutePath(); int x = 6; '
                               'new java.io.File("kept.txt").delete(); '
                               "System.out.println(here + x); int y = x * 7;")
        questions = self.ask("--questions", "4", "-Dsecret=QZX", program, self.folder, cwd=self.folder,
                             executable=SANITIZED)
        self.assertIn("value", [question.kind for question in questions])
        self.assertEqual(kept.read_text(), "mine")
        pages = self.sheet.read_text() + (self.folder / "sheet-key.html").read_text()
        for coded in re.findall(r'data-solution="(.*?)"', pages):
            pages += base64.b64decode(coded).decode()
        self.assertIn('"…', text_of(pages))
        private = ["QZX", str(self.folder)[:10], str(JDK), str(ROOT)]
        self.assertEqual([text for text in private if text in pages], [])

    def test_it_refuses_with_one_message_and_writes_nothing(self):
        own, program = self.write("mine-key.html", "mine"), self.program("")
        (self.folder / "link.html").symlink_to(self.folder / "Main.java")
        refusals = {"ends in .html": [program], "add -o": ["-o", "a.png", program],
                    "not the key": ["-o", "mine.html", program],
                    "Choose another name": ["-o", "link.html", program],
                    "an input": ["-o", "mine-key.html", program, own],
                    "to ask about": ["-o", "a.html", program],
                    "1 to 40": ["--questions", "41", "-o", "a.html", program]}
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        for cause, arguments in refusals.items():
            with self.subTest(cause):
                run = jvmscope("exercises", *arguments, cwd=self.folder)
                self.assertEqual((run.returncode in (1, 2), run.stderr.count("\n")), (True, 1))
                self.assertIn(cause, run.stderr)
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_a_worksheet_is_answered_and_marked_in_a_browser(self):
        questions = self.ask("--questions", "7", self.compiled(SHOP))
        browser = Browser(self.folder / "profile")
        self.addCleanup(browser.close)
        browser.open(self.sheet.as_uri())

        def element(question, selector):
            return f"document.querySelector({json.dumps(f'#{question.id} {selector}')})"

        def click(question, selector):
            browser.value(element(question, selector) + ".scrollIntoView({block: 'center'})")
            browser.click(f"#{question.id} {selector}")

        def is_shown(question, selector):
            return browser.value(element(question, selector) + "?.checkVisibility()") or False

        def reply(question, answer):
            browser.value(element(question, "form") + ".reset()")
            if question.choices:
                for choice in answer.split(", "):
                    click(question, f"input[value={json.dumps(choice)}]")
            else:
                click(question, "input")
                browser.call("Input.insertText", text=answer)
            click(question, ".check")
            return browser.value(element(question, "output") + ".textContent")

        loosely = {"operands": lambda text: f" [{text.replace(', ', '，')}] ",
                   "value": lambda text: f" {text}.",
                   "output": lambda text: f'"{text.replace(" < ", "<").upper()}"'}
        for question in questions:
            with self.subTest(question.text):
                self.assertFalse(is_shown(question, ".answer"))
                wrong = [choice for choice in question.choices if choice not in question.answer]
                typed = PRINTED.replace(" < ", " > ") if question.kind == "output" else question.answer + "1"
                if question is not questions[0]:
                    self.assertEqual(reply(question, wrong[0] if wrong else typed), "✗ Not right")
                    self.assertFalse(is_shown(question, ".answer"))
                    self.assertTrue(is_shown(question, ".reveal"))
                answer = loosely.get(question.kind, str)(question.answer)
                self.assertEqual(reply(question, answer), "✓ Right")
                self.assertEqual(browser.value(element(question, "samp") + ".innerText"), question.answer)
                self.assertTrue(is_shown(question, ".solution svg"))
        self.assertLessEqual({*loosely, "reachable", "allocation"}, {question.kind for question in questions})
        score = browser.value("document.querySelector('.score').innerText")
        self.assertEqual(score, "7 of 7 right, 1 at the first try")

        browser.call("Emulation.setEmulatedMedia", media="print")
        for question in questions:
            shown = [is_shown(question, part) for part in (".whole", "input", ".answer", "output")]
            self.assertEqual(shown, [True, True, False, False])
        browser.call("Emulation.setEmulatedMedia", media="screen")
        browser.call("Emulation.setDeviceMetricsOverride", width=375, height=700, deviceScaleFactor=1,
                     mobile=False)
        self.assertTrue(browser.value("document.documentElement.scrollWidth <= 375"))
        self.assertEqual(browser.heard("Runtime.exceptionThrown"), [])
        requests = {event["request"]["url"] for event in browser.heard("Network.requestWillBeSent")}
        self.assertLessEqual(requests, {self.sheet.as_uri(), "data:,"})

        replies = "[...document.forms].map((form) => new FormData(form).getAll('reply'))"
        given = browser.value(replies)
        browser.open(self.sheet.as_uri())
        self.assertEqual(browser.value(replies), given)
