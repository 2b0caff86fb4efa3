"""The Chinese catalogue against the sources, and the choice of language."""
import json
import re

from harness import PLAIN, ROOT, TestCase, demo, execute, jvmscope, main_class

CATALOGUE = ROOT / "assets/translations/zh_CN.po"
HAN = r"[\u4e00-\u9fff]"

STRING = r'"(?:[^"\\\n]|\\.)*"'
TOKEN = re.compile(rf"""//.*|/\*[\s\S]*?\*/|^\#include.*|'(?:[^'\\]|\\.)+'|(?:{STRING}\s*)+|\w+|[()]""", re.M)
PROSE = re.compile(r"(?<![-%\w])[A-Za-z][a-z]+ [a-z]{2,}\b")
TRANSLATORS = {"_", "N_", "C_", "ngettext"}

# What these are given is never shown as it is.
NOT_SHOWN = {"key_of", "begin_sheet", "begin_dialog", "name_part", "landmark_key", "assert", "static_assert",
             "g_thread_new", "strcmp", "g_str_equal", "g_str_has_prefix", "strstr"}

# These hold Java's keywords, names for lesson files, and CSS.
NOT_PROSE = {"syntax.c", "highlight.c", "svg.c"}


def unwrapped_prose(source, within=None):
    """Strings of two words or more that nothing translates; perhaps only those `within` certain calls."""
    calls, last = [], ""
    for token in TOKEN.findall(source):
        if token == "(":
            calls.append(last)
        elif token == ")":
            calls.pop()
        elif token[0] == '"' and not (TRANSLATORS | NOT_SHOWN).intersection(calls):
            text = "".join(piece[1:-1] for piece in re.findall(STRING, token))
            if (not within or within.intersection(calls)) and PROSE.search(re.sub(r"<[^>]*(>|$)", "", text)):
                yield text
        last = token


class Catalogue(TestCase):
    def test_every_text_is_translated_and_none_is_stale(self):
        template = self.write("texts.pot", execute(ROOT / "scripts/extract-texts").stdout)
        for needed, present in ((template, CATALOGUE), (CATALOGUE, template)):
            flags = ["--use-untranslated"] if present == template else []
            run = execute("msgcmp", "--no-fuzzy-matching", *flags, present, needed)
            self.assertEqual(run.returncode, 0, "Run `make translations`, and translate:\n" + run.stderr)

    def test_formats_take_the_same_arguments(self):
        run = execute("msgfmt", "--check-format", "--output-file", self.folder / "zh.mo", CATALOGUE)
        self.assertEqual((run.returncode, run.stderr), (0, ""))

    def test_chinese_has_its_own_punctuation_and_the_terms_of_its_books(self):
        text = CATALOGUE.read_text()
        self.assertEqual(re.findall(rf".*{HAN}(?:[,;:?!]|\.[ \"]).*", text), [])
        for term in ("程序计数器 虚拟机栈 本地方法栈 栈帧 局部变量表 操作数栈 动态链接 方法出口 堆 新生代 老年代 方法区 "
                     "元空间 运行时常量池 双亲委派 直接内存").split():
            self.assertIn(term, text)

    def test_no_prose_escapes_translation(self):
        sample = 'say(_("Two words" " more")); say(f(1), "Left out");'
        self.assertEqual(list(unwrapped_prose(sample)), ["Left out"])
        errors = {"error_set", "error_set_usage"}  # the VM's other words are Java's
        found = [
            f"{path.name}: {text}"
            for folder in ("app", "model", "ui", "events", "vm")
            for path in (ROOT / "src" / folder).rglob("*.[ch]") if path.name not in NOT_PROSE
            for text in unwrapped_prose(path.read_text(), errors if folder == "vm" else None)
        ]
        self.assertEqual(found, [])


class Choice(TestCase):
    def test_the_locale_picks_the_language_without_being_installed(self):
        for settings, options, is_chinese in (
            ({"LANG": "zh_CN.UTF-8"}, [], True),
            ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "zh_SG"}, [], True),
            ({"LC_MESSAGES": "zh_CN.UTF-8", "LC_ALL": "C"}, [], False),
            ({"LC_ALL": "C", "LANGUAGE": "fr:zh_CN:en"}, [], True),
            ({"LANG": "zh_CN.UTF-8", "LANGUAGE": "en:zh"}, [], False),
            ({"LANG": "fr_FR.UTF-8"}, [], False),
            ({"LANG": "zh_CN.UTF-8"}, ["--lang", "en"], False),
            ({"LANG": "C"}, ["--lang", "zh"], True),
        ):
            env = {"LC_ALL": "", "LC_MESSAGES": "", **settings}
            message = jvmscope(*options, "--nonsense", executable=PLAIN, env=env).stderr
            self.assertIn("未知选项 --nonsense" if is_chinese else "Unknown option --nonsense", message, settings)

    def test_only_the_explanations_of_json_change(self):
        def without_explanations(text):
            return [json.loads(line, object_hook=lambda item: {**item, "explanation": None})
                    for line in text.splitlines()]

        for command in (["trace", *demo("FullCollection")], ["trace", *demo("Delegation")],
                        ["state", *demo("Deadlock")], ["state", "--at", "gc:1:end", *demo("Ageing")]):
            english, chinese = (self.output(command[0], "--lang", language, *command[1:], executable=PLAIN)
                                for language in ("en", "zh"))
            self.assertEqual(without_explanations(chinese), without_explanations(english))
            for line in map(json.loads, chinese.splitlines()):
                self.assertRegex(line.get("explanation", "无"), HAN)
                self.assertNotIn("。 ", line.get("explanation", ""))

    def test_what_a_program_prints_does_not_change(self):
        statement = "System.out.print(java.util.Locale.getDefault());"
        source = self.write("Hello.java", main_class("Hello", statement))
        self.assertEqual(*(self.output("run", "--lang", language, source, executable=PLAIN)
                           for language in ("en", "zh")))
