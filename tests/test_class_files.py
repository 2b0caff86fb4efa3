"""`jvmscope class`: its structure against javap, and its verdicts on changed copies against HotSpot."""
import gc
import json
import math
import os
import random
import zipfile
from itertools import islice, zip_longest
from xml.etree import ElementTree

import javap
from harness import JDK, PLAIN, ROOT, SANITIZED, TestCase, execute, javac, jvmscope

# `make test-class-files` takes all of java.base, in so many parts.
PARTS = 8 if os.environ.get("EVERY_CLASS") else 0

SUM = """
    public class Sum {
        static int sum(int a, int b) { return a < 0 ? 0 : a + b; }
        public static void main(String[] args) { System.out.println(sum(40, 2)); }
    }"""


def leaves(node):
    yield from (leaf for part in node["parts"] for leaf in leaves(part)) if "parts" in node else [node]


def end_of(node, start):
    """Where its leaves end, if they follow each other from `start` and none is wrong."""
    if "parts" not in node:
        return start + node["size"] if node["offset"] == start and "wrong" not in node else math.nan
    for part in node["parts"]:
        start = end_of(part, start)
    return start


def find(node, *path):
    for name in path:
        node = next(part for part in node["parts"] if part["name"] == name)
    return node


class ClassFileTest(TestCase):
    def trees(self, *arguments, **settings):
        text = self.output("class", "--json", *arguments, **settings)
        return [json.loads(line) for line in text.split("\n") if line]

    def compare_with_javap(self, classes, executable):
        """Takes their bytes by their paths."""
        jar = self.folder / "classes.jar"
        with zipfile.ZipFile(jar, "w") as archive:
            for path, data in classes.items():
                archive.writestr(path, data)
        paths = sorted(classes)
        run = execute(JDK / "bin/javap", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-v", "-p",
                      *(f"jar:file:{jar}!/{path}" for path in paths))
        texts = dict(zip(paths, javap.split_classes(run.stdout), strict=True))
        differences = []
        printed = self.output("class", "--json", jar, executable=executable)
        for tree in map(json.loads, printed.split("\n")[:-1]):
            path = tree["class"].replace(".", "/") + ".class"
            self.assertIsNone(tree["error"], path)
            ours = javap.lines_of_tree(tree["structure"], classes[path])
            pairs = zip_longest(ours, javap.lines_of_javap(texts.pop(path)))
            differences += islice(((path, *pair) for pair in pairs if pair[0] != pair[1]), 1)
            self.assertEqual(end_of(tree["structure"], 0), len(classes[path]), path)
        self.assertEqual((differences, list(texts)), ([], []))

    def compare_java_base(self, choose, executable):
        with zipfile.ZipFile(JDK / "jmods/java.base.jmod") as module:
            names = sorted(name for name in module.namelist() if name.endswith(".class"))
            classes = {name.removeprefix("classes/"): module.read(name) for name in choose(names)}
        self.compare_with_javap(classes, executable)

    def compile(self, source=SUM):
        javac("-g", "-d", self.folder, self.write("Sum.java", source))
        return self.folder / "Sum.class"

    def refusal(self, *arguments):
        run = jvmscope("class", *arguments, cwd=self.folder)
        self.assertIn(run.returncode, (1, 2), run.stderr)
        self.assertEqual(run.stderr.count("\n"), 1, run.stderr)
        return run.stderr

    def texts(self, *arguments):
        self.output("class", "-o", self.folder / "still.svg", *arguments)
        return [text.text for text in ElementTree.parse(self.folder / "still.svg").iterfind(".//{*}text")]


class Structure(ClassFileTest):
    def test_every_attribute_of_javac_is_as_javap_has_it(self):
        source = ROOT / "tests/samples/Attributes.java"
        javac("-g", "-parameters", "-encoding", "UTF-8", "-d", self.folder, source)
        classes = {path.name: path.read_bytes() for path in self.folder.glob("*.class")}
        self.compare_with_javap(classes, SANITIZED)

    def test_a_sample_of_java_base_is_as_javap_has_it(self):
        always = ["classes/module-info.class", "classes/java/lang/Object.class"]
        self.compare_java_base(lambda names: {*always, *random.Random(1).sample(names, 40)}, PLAIN)

    def test_a_source_a_folder_and_a_class_of_the_jdk_open(self):
        source = self.write("Shapes.java", "interface Shapes { class Dot implements Shapes {} }")
        self.assertEqual([tree["class"] for tree in self.trees(source)], ["Shapes", "Shapes$Dot"])
        javac("-d", self.folder / "out", self.write("Deep.java", "package a.b; class Deep {}"))
        for arguments in ([self.folder / "out"], ["-cp", self.folder / "out", "a.b.Deep"]):
            self.assertEqual([tree["class"] for tree in self.trees(*arguments)], ["a.b.Deep"])
        self.assertIsNone(self.trees("java.sql.Date")[0]["error"])

    def test_a_cut_file_is_shown_as_far_as_it_goes(self):
        cut = self.write("Cut.class", self.compile().read_bytes()[:101])
        (tree,) = self.trees(cut)
        self.assertEqual(tree["error"], "ClassFormatError: Truncated class file")
        self.assertEqual(find(tree["structure"], "major_version")["meaning"], "Java 17")
        self.assertEqual(sum(leaf["size"] for leaf in leaves(tree["structure"])), 101)

    def test_the_first_fault_is_the_one_that_is_told(self):
        file = self.compile()
        index = find(self.trees(file)[0]["structure"], "methods", "[0]", "descriptor_index")
        (tree,) = self.trees("--set", f"{index['offset']}=7f", file)
        self.assertEqual(tree["error"], "ClassFormatError: Invalid constant pool index in class file")
        self.assertTrue(find(tree["structure"], "methods", "[0]", "descriptor_index")["wrong"])

    def test_bad_calls_are_told_why(self):
        file = self.compile()
        for words, cause in [
            ([self.write("Empty.class", b"")], "is empty"),
            ([self.write("Huge.class", bytes(5 << 20))], "larger than 4 MB"),
            ([self.write("no.jar", "text")], "is no jar"),
            (["Nowhere"], "cannot be found"),
            (["--set", "7", file], "--set needs"),
            (["--set", "99999=00", file], "no offset"),
            (["--verify", "product", file], "no method 'product'"),
            (["--verify", "sum@2", file], "never comes to"),
            ([file, "Sum"], "--class picks"),
        ]:
            self.assertIn(cause, self.refusal("-o", "still.png", *words))
        self.assertIn("Sum.class", self.refusal("-o", file, "--set", "0=00", file))
        self.assertEqual(file.read_bytes()[0], 0xCA)


class Changes(ClassFileTest):
    def test_a_changed_copy_fares_as_on_hotspot(self):
        file = self.compile()
        structure = self.trees(file)[0]["structure"]
        code = find(structure, "methods", "[1]", "attributes", "Code")
        changes = [
            (0, "cb", "ClassFormatError"),
            (7, "63", "UnsupportedClassVersionError"),
            (find(structure, "this_class")["offset"], "7fff", "ClassFormatError"),
            (find(code, "max_stack")["offset"], "0001", "VerifyError"),
            (find(code, "code", "10: iadd")["offset"], "62", "VerifyError"),
            (find(code, "code", "1: ifge")["offset"] + 2, "04", "VerifyError"),
            (find(code, "code", "10: iadd")["offset"], "64", None),
        ]
        for number, (offset, digits, error) in enumerate(changes):
            copy, change = self.folder / str(number) / "Sum.class", ["--set", f"{offset}={digits}", file]
            copy.parent.mkdir()
            self.output("class", "-o", copy, *change, executable=PLAIN)
            ours = self.trees(*change)[0]["error"]
            self.assertEqual(ours and ours.split(":")[0], error)
            run = execute(JDK / "bin/java", "-Xshare:auto", "-cp", copy.parent, "Sum")
            self.assertIn(f"java.lang.{error}" if error else "38\n", run.stderr + run.stdout)

    def test_stills_explain_a_byte_and_a_step_of_the_verifier(self):
        file = self.compile()
        code = find(self.trees(file)[0]["structure"], "methods", "[1]", "attributes", "Code")
        add = find(code, "code", "10: iadd")
        self.assertIn("Here it is 61: Java 17.", " ".join(self.texts("--byte", "7", file)))
        sentence = "iadd finds int, int on the stack, as it needs, and leaves int."
        self.assertIn(sentence, self.texts("--verify", "sum@10", file))
        refused = self.texts("--lang", "zh", "--set", f"{add['offset']}=62", "--verify", "sum@end", file)
        self.assertIn("10: fadd", refused)
        self.assertRegex(" ".join(refused), "验证器拒绝了它：VerifyError: .*found int where float is needed")


def load_tests(loader, suite, _pattern):
    if PARTS:
        gc.disable()  # the trees have no cycles, and looking for some is slow
    for part in range(PARTS):

        def test(self, part=part):
            self.compare_java_base(lambda names: names[part::PARTS], PLAIN)

        whole = type(f"java_base_{part}", (ClassFileTest,), {"test_as_javap": test, "__module__": __name__})
        suite.addTests(loader.loadTestsFromTestCase(whole))
    return suite
