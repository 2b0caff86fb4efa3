"""Programs in the forms that people bring them in."""
import zipfile
from concurrent.futures import ThreadPoolExecutor

from harness import TestCase, javac


def program(name, expression, before=""):
    main = f"  public static void main(String[] args) {{\n    System.out.println({expression});\n  }}\n"
    return f"{before}public class {name} {{\n{main}}}\n"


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

    def test_compiled_forms(self):
        source = self.write(
            "Main.java", program("Main", 'System.getProperty("key") + args.length', "package a.b;\n")
        )
        classes, jar = self.folder / "classes", self.folder / "app.jar"
        javac("-d", classes, source)
        with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\r\nMain-Class: a.b.Main\r\n\r\n")
            archive.write(classes / "a/b/Main.class", "a/b/Main.class")
        for form in (
            ["-cp", classes, "a.b.Main"],
            [classes / "a/b/Main.class"],
            ["-jar", jar],
            ["-cp", jar, "a/b/Main"],
        ):
            self.assertEqual(self.output("run", "-Dkey=value", *form, "x", "y"), "value2\n")
