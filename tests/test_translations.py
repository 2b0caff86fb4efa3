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

# These hold Java's keywords, names for lesson files, CSS, and what the JDK's tools print.
NOT_PROSE = {"syntax.c", "highlight.c", "svg.c", "tools.c", "jstack.c"}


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


def pairs_of_catalogue():
    for entry in CATALOGUE.read_text().split("\n\n")[1:]:
        yield entry.split("\nmsgstr", 1)


def pairs_of_lessons():
    pairs = []

    def note(item):
        if "zh" in item:
            pairs.append((item["en"], item["zh"]))

    for path in (ROOT / "assets").rglob("*.json"):
        json.loads(path.read_text(), object_hook=note)
    return pairs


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

    def test_chinese_has_its_own_punctuation(self):
        self.assertEqual(re.findall(rf".*{HAN}(?:[,;:?!]|\.[ \"]).*", CATALOGUE.read_text()), [])

    def test_each_term_is_as_the_glossary_has_it(self):
        pairs = [*pairs_of_catalogue(), *pairs_of_lessons()]
        texts = [chinese for _, chinese in pairs] + (ROOT / "README.zh.md").read_text().splitlines()
        lines = (CATALOGUE.parent / "glossary.txt").read_text().splitlines()
        for line in (line for line in lines if line and not line.startswith("#")):
            name, term, others, strict = (cell.strip() for cell in (line + "|").split("|")[:4])
            self.assertTrue(any(term in text for text in texts), f"{term} ({name}) is never used")
            self.assertEqual([text for text in texts if any(word in text for word in others.split())], [])
            misused = [pair for pair in pairs if term in pair[1] and strict not in pair[0].lower()]
            self.assertEqual(misused, [])

    def test_a_demos_comments_are_translated_and_nobody_elses(self):
        comment = "now user is garbage"
        own = self.write("Mine.java", main_class("Mine", f"// {comment}\n"))
        for program, expected in (demo("Frames"), "现在 user 是垃圾"), ([own], comment):
            picture = self.folder / "source.svg"
            options = ["--lang", "zh", "--panel", "source"]
            self.output("record", "-o", picture, *options, *program, executable=PLAIN)
            self.assertIn(expected, picture.read_text())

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
