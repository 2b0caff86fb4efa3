"""Programs in the forms that people bring them in."""
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

from harness import JDK, JDKS, TestCase, execute, javac, jvmscope

LIBRARY = """
public class Library {
    public static String read(String name) {
        try { return new String(Library.class.getResourceAsStream(name).readAllBytes(), "UTF-8"); }
        catch (java.io.IOException e) { return null; }
    }
}
"""
PART = 'class Part { String get() { return "sound"; } }'


def program(name, expression, before=""):
    main = f"  public static void main(String[] args) {{\n    System.out.println({expression});\n  }}\n"
    return f"{before}public class {name} {{\n{main}}}\n"


def jar(path, entries, manifest=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\r\n{manifest}\r\n")
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


class Sources(TestCase):
    def test_a_file_from_windows_with_chinese_everywhere(self):
        text = program("作业", '"你好 " + args[0]').replace("\n", "\r\n")
        source = self.write("第 一 课/作业.java", "\ufeff" + text)
        self.assertEqual(self.output("run", source, "世界"), "你好 世界\n")
        self.assertEqual(
            self.output("run", "作业.java", "-x", cwd=source.parent, env={"LC_ALL": "C"}), "你好 -x\n"
        )

    def test_another_encoding(self):
        source = self.write("Main.java", program("Main", '"你好"').encode("gbk"))
        self.assertEqual(self.output("run", "--encoding", "GBK", source), "你好\n")

    def test_a_class_named_unlike_its_file(self):
        decoy = (
            "// public class Comment\nclass Helper { String s = \"public class Text {\"; char c = '{'; }\n"
        )
        source = self.write("homework (1).java", program("Main", "1", before=decoy))
        self.assertEqual(self.output("run", source), "1\n")
        self.assertEqual(
            self.state("--at", "homework (1).java:5", source)["threads"][0]["frames"][0]["line"], 5
        )

    def test_a_sibling_named_unlike_its_class(self):
        source = self.write("one.java", program("Main", "new Dog()"))
        self.write("two.java", program("Main", "2"))
        self.write("dog (2).java", 'public class Dog { public String toString() { return "dog"; } }')
        self.assertEqual(self.output("run", source), "dog\n")

    def test_packages_in_their_folders(self):
        source = self.write(
            "src/app/Main.java",
            program("Main", "Near.value() + Far.value()", "package app;\nimport lib.deep.*;\n"),
        )
        self.write("src/app/Near.java", "package app; class Near { static int value() { return 1; } }")
        self.write(
            "src/lib/deep/Far.java",
            "\ufeffpackage lib.deep; public class Far { public static int value() { return 2; } }",
        )
        self.assertEqual(self.output("run", source), "3\n")

    def test_a_package_outside_its_folder(self):
        source = self.write("Main.java", program("Main", "new Near()", "package com.example;\n"))
        self.write(
            "Near.java", 'package com.example; class Near { public String toString() { return "near"; } }'
        )
        self.write("Unrelated.java", "this does not compile")
        self.assertEqual(self.output("run", source), "near\n")

    def test_a_change_to_a_sibling_is_seen(self):
        source = self.write("Main.java", program("Main", "Settings.LIMIT"))
        for limit in 1, 2, 1:
            self.write("Settings.java", f"class Settings {{ static final int LIMIT = {limit}; }}")
            self.assertEqual(self.output("run", source), f"{limit}\n")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["Main.java", "Settings.java"])

    def test_runs_side_by_side_share_one_entry_of_the_cache(self):
        source = self.write("Main.java", program("Main", "42"))
        with ThreadPoolExecutor(3) as pool:
            outputs = pool.map(
                lambda _: self.output("run", source, env={"XDG_CACHE_HOME": str(self.folder)}), range(3)
            )
        self.assertEqual(list(outputs), ["42\n"] * 3)
        self.assertEqual(len(list((self.folder / "jvmscope/classes").iterdir())), 1)

    def test_a_spoilt_cache_is_rebuilt(self):
        source = self.write("Main.java", program("Main", "new Part() {}.get()") + PART)
        cache = self.folder / "jvmscope/classes"

        def replace(path, text):
            shutil.rmtree(path)
            path.write_text(text)

        def change(path, old, new):
            self.assertIn(old, path.read_bytes())
            path.write_bytes(path.read_bytes().replace(old, new))

        def check_after(spoil):
            spoil(next(cache.glob("*"), None))
            self.assertEqual(self.output("run", source, env={"XDG_CACHE_HOME": str(self.folder)}), "sound\n")

        check_after(lambda entry: None)
        check_after(lambda entry: (entry / "Main$1.class").unlink())
        check_after(lambda entry: change(entry / "Part.class", b"sound", b"wrong"))
        check_after(lambda entry: replace(entry, ""))
        check_after(lambda entry: replace(cache, ""))
        made = next(cache.glob("*/Main.class")).stat().st_ino
        check_after(lambda entry: None)
        self.assertEqual([path.stat().st_ino for path in cache.glob("*/Main.class")], [made])

    def test_of_two_main_classes_the_first_runs(self):
        first = program("First", '"first"').replace("public class", "class")
        source = self.write("Second.java", first + program("Second", '"second"'))
        self.assertEqual(self.output("run", source), "first\n")

    def test_compiled_forms(self):
        source = self.write(
            "Main.java", program("Main", 'System.getProperty("key") + args.length', "package a.b;\n")
        )
        classes, name = self.folder / "classes", "a/b/Main.class"
        javac("-d", classes, source)
        app = jar(self.folder / "app.jar", {name: (classes / name).read_bytes()}, "Main-Class: a.b.Main\r\n")
        for form in (
            ["-cp", classes, "a.b.Main"],
            [classes / "a/b/Main.class"],
            ["-jar", app],
            ["-cp", app, "a/b/Main"],
        ):
            self.assertEqual(self.output("run", "-Dkey=value", *form, "x", "y"), "value2\n")

    def test_a_class_file_and_a_resource_beside_the_source(self):
        library = self.write("elsewhere/Library.java", LIBRARY)
        source = self.write("work/Main.java", program("Main", 'Library.read("/data.txt")'))
        javac("-g:none", "-d", source.parent, library)
        self.write("work/data.txt", "beside")
        self.assertEqual(self.output("run", source), "beside\n")
        frame = self.state("--at", "Library.read", source)["threads"][0]["frames"][0]
        self.assertEqual((frame["class"], frame["line"]), ("Library", None))

    def test_wildcards_manifests_and_resources(self):
        expression = 'Library.read("/资料/data.txt") + " " + Main.class.getResource("/deep.txt")'
        source, classes = self.write("src/Main.java", program("Main", expression)), self.folder / "classes"
        javac("-encoding", "UTF-8", "-d", classes, source, self.write("other/Library.java", LIBRARY))
        main, library = ({name: (classes / name).read_bytes()} for name in ("Main.class", "Library.class"))
        jar(self.folder / "lib/code.jar", library)
        jar(self.folder / "lib/more data.JAR", {"资料/data.txt": "你好"})
        jar(self.folder / "lib/deeper/unseen.jar", {"deep.txt": ""})
        jar(self.folder / "lib/unseen.zip", {"deep.txt": ""})
        manifest = "Main-Class: Main\r\nClass-Path: lib/code.jar lib/more%20data.JAR\r\n"
        jar(self.folder / "app.jar", main, manifest)
        jar(self.folder / "bare/main.jar", main)
        on_java = execute(JDK / "bin/java", "-cp", "bare/*:none/*:lib/*", "Main", cwd=self.folder)
        self.assertEqual(on_java.stdout, "你好 null\n")
        for form, env in (
            (["-cp", "bare/*:none/*:lib/*", "Main"], {}),
            (["Main"], {"CLASSPATH": "*"}),
            (["-jar", "app.jar"], {}),
            (["-cp", "lib/*", source], {}),
        ):
            self.assertEqual(self.output("run", *form, cwd=self.folder, env=env), on_java.stdout, form)

    def test_a_compact_source_file(self):
        text = "public record Point(int x) {}\nint size = 2;\nvoid main() { IO.println(new Point(size)); }\n"
        source = self.write("homework (1).java", text)
        for version, jdk in JDKS.items():
            run = jvmscope("run", "--jdk", jdk, source)
            if version >= 25:
                self.assertEqual((run.stdout, run.stderr), ("Point[x=2]\n", ""))
            else:
                self.assertIn("needs JDK 25. Name one with --jdk.", run.stderr)
