"""Every lesson of the course holds on every JDK, and says the same in both languages."""
import functools
import json
import re
import shutil
import threading

from harness import BUILD, JDK, JDKS, PLAIN, ROOT, TestCase, execute, javac

NAMES = json.loads((ROOT / "assets/course.json").read_text())
LESSONS = {name: json.loads((ROOT / f"assets/lessons/{name}.json").read_text()) for name in NAMES}
PROGRAMS = {
    part["program"] for each in LESSONS.values() for part in [each, *each["stops"]] if "program" in part
}
TERMS = "程序计数器 虚拟机栈 本地方法栈 栈帧 局部变量表 操作数栈 动态链接 方法出口 堆 新生代 老年代 方法区 元空间 运行时常量池 双亲委派 直接内存"
SAID = ("caption", "question", "heading", "notes")
COMPILING = threading.Lock()


@functools.cache
def compile_course(version):
    """One call of javac for all programs, and copies of the lessons that name the class files."""
    folder = BUILD / f"course-{version}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    sources = [shutil.copy(ROOT / "classes" / program, folder) for program in PROGRAMS]
    shutil.copytree(ROOT / "assets/lessons/pictures", folder / "pictures")
    javac("-g", *sources, jdk=JDKS[version])
    for name in NAMES:
        text = (ROOT / f"assets/lessons/{name}.json").read_text()
        (folder / f"{name}.json").write_text(
            re.sub(r'("program": ")(?:\w+/)?(\w+)\.java', r"\1\2.class", text)
        )
    return folder


def compiled(version):
    with COMPILING:
        return compile_course(version)


def phrases(lesson):
    yield from (lesson[key] for key in ("chapter", "title", "summary", "recap"))
    yield from (stop[key] for stop in lesson["stops"] for key in SAID + ("text",) if key in stop)


class Course(TestCase):
    def check(self, version, language):
        """Each check also draws every stop in both languages, and lists small, cut and covered text."""
        files = [compiled(version) / f"{name}.json" for name in NAMES]
        options = ["--check", "--jdk", JDKS[version], "--lang", language]
        script = self.output("lesson", *options, *files, executable=PLAIN)
        for lesson in LESSONS.values():
            for stop in lesson["stops"]:
                for text in (stop[key][language] for key in SAID if key in stop):
                    for piece in re.split(r"\{.*?\}", text):
                        self.assertIn(piece, script)
        self.assertEqual(re.findall(r"^ ?\d+\. \[(?:en|zh)\] .*", script, re.MULTILINE), [])
        self.assertNotIn("{", script)
        return script

    def test_every_lesson_holds_in_chinese(self):
        self.assertNotRegex(self.check(17, "zh"), r"Answer|Question|freed|loaded|undefined|reachable|empty")

    def test_every_lesson_holds_on_newer_jdks(self):
        for version in sorted(JDKS)[1:] or JDKS:
            with self.subTest(version):
                self.assertIn("Answer: StackOverflowError", self.check(version, "en"))

    def test_both_languages_say_the_same(self):
        for name, lesson in LESSONS.items():
            for phrase in phrases(lesson):
                with self.subTest(name, text=phrase["en"]):
                    self.assertRegex(phrase["zh"], r"[\u4e00-\u9fff]|^Full GC$")
                    self.assertEqual(*({*re.findall(r"\{.*?\}", phrase[code])} for code in ("en", "zh")))
                    self.assertEqual(phrase["en"].count("\n"), phrase["zh"].count("\n"))
                    self.assertEqual([phrase[code].count("`") % 2 for code in ("en", "zh")], [0, 0])

    def test_the_chinese_has_the_terms_of_the_books(self):
        text = "".join(phrase["zh"] for lesson in LESSONS.values() for phrase in phrases(lesson))
        self.assertEqual([term for term in TERMS.split() if term not in text], [])

    def test_no_word_or_omission_that_misleads(self):
        def english(name):
            return " ".join(phrase["en"] for phrase in phrases(LESSONS[name]))

        for name in "map young-collection roads-to-old full-collection myths-heap myths-collector".split():
            self.assertRegex(english(name), "[Pp]lain `java`", name)
        self.assertEqual([name for name in NAMES if "interrupted" in english(name)], [])

    def test_hotspot_too_loads_a_class_only_to_verify_another(self):
        run = execute(JDK / "bin/java", "-Xlog:class+load", "-cp", compiled(17), "Verified")
        self.assertIn("] Circle source:", run.stdout)

    def test_all_are_listed(self):
        self.assertEqual(self.output("lesson", "--list").split("\n"), [*NAMES, ""])
        self.assertCountEqual(NAMES, [path.stem for path in ROOT.glob("assets/lessons/*.json")])
        guide = (ROOT / "docs/teaching.md").read_text()
        self.assertEqual([name for name in NAMES if f"`{name}`" not in guide], [])
        self.assertLessEqual({f"lessons/{path.name}" for path in ROOT.glob("classes/lessons/*")}, PROGRAMS)

    def test_what_their_own_programs_print_is_what_java_prints(self):
        for source in ROOT.glob("classes/lessons/*.java"):
            if "System.out" in source.read_text():
                with self.subTest(source.stem):
                    call = ["-cp", compiled(17), source.stem]
                    theirs = execute(JDK / "bin/java", "-Xint", "-XX:+UseSerialGC", *call)
                    self.assertEqual(self.output("run", *call, executable=PLAIN), theirs.stdout)
