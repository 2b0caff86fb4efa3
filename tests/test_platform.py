"""Only src/platform/ knows which system it runs on."""
import platform
import re

from harness import BUILD, ROOT, TestCase, execute

ISO_HEADERS = """assert ctype errno float inttypes limits locale math setjmp stdalign stdarg stdatomic
    stdbool stddef stdint stdio stdlib string time""".split()
LIBRARY_HEADERS = r"glib|glib/g(i18n|stdio)|zlib|zstd|png|(cjson/)?cJSON|SDL\w*|fontconfig/fontconfig|Zydis.*"

# What GLib's portable calls are macros for, and functions beyond ISO C that ask nothing of the system.
BEHIND_GLIB = "chmod lstat mkdir stat utime".split()
PLAIN_LIBRARY = "fdopen memmem open_memstream sincos sincosf stpcpy strnlen strverscmp".split()


def portable_sources():
    return [path for path in sorted(ROOT.glob("src/**/*.[ch]")) if ROOT / "src/platform" not in path.parents]


def web_only_sources():
    return [path for path in portable_sources() if path.suffix == ".c" and path.parent.name == "web"]


def nm(*arguments):
    run = execute("nm", "--without-symbol-versions", *arguments)
    assert run.returncode == 0, run.stderr
    return [line.split() for line in run.stdout.splitlines()]


def system_functions():
    iso = execute("cc", "-std=c11", "-E", "-", stdin="".join(f"#include <{h}.h>\n" for h in ISO_HEADERS))
    libc = execute("cc", "-print-file-name=libc.so.6").stdout.strip()
    library = {words[-1] for words in nm("--dynamic", libc) if words[-1][0] != "_"}
    return library - {*re.findall(r"\w+", iso.stdout), *BEHIND_GLIB, *PLAIN_LIBRARY}


class Platform(TestCase):
    def test_no_other_file_includes_a_header_of_the_system(self):
        allowed = re.compile("|".join([*ISO_HEADERS, LIBRARY_HEADERS]))
        found = [
            f"{path.relative_to(ROOT)}: {name}.h"
            for path in portable_sources()
            for name in re.findall(r"#include <(.*)\.h>", path.read_text())
            if not allowed.fullmatch(name) and (path.parent.name, name) != ("web", "emscripten")
        ]
        self.assertEqual(found, [])

    def test_no_other_file_names_the_folders_of_linux(self):
        found = [path for path in portable_sources() if re.search(r'"/(proc|sys)\b', path.read_text())]
        self.assertEqual(found, [])

    def test_no_other_file_calls_the_system(self):
        forbidden = system_functions()
        self.assertLessEqual({"prctl", "memrchr", "read"}, forbidden)
        sources = {path for path in portable_sources() if path.suffix == ".c"} - set(web_only_sources())
        if platform.machine() != "x86_64":
            sources = {path for path in sources if path.parent.name != "x86_64"}
        objects = [BUILD / path.relative_to(ROOT).with_suffix(".o") for path in sources]
        used = nm("--undefined-only", "--print-file-name", *objects)
        found = [f"{file} {name}" for file, _, name in used if name in forbidden]
        self.assertEqual(found, [])
