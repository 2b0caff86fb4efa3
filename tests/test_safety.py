"""Damaged class files, wild uses of Unsafe, and what jvmscope leaves out."""
import re

from harness import JDK, JDKS, PLAIN, ROOT, TestCase, execute, javac, jvmscope, main_class


class Verifier(TestCase):
    def setUp(self):
        super().setUp()
        javac("-d", self.folder, ROOT / "tests/samples/Mutants.java")

    def compare(self, kind, simplify=str):
        call = ["-cp", self.folder, "Mutants", kind, 1, 3000]
        theirs = simplify(execute(JDK / "bin/java", *call).stdout).splitlines()
        self.assertEqual(simplify(self.output("run", *call, executable=PLAIN)).splitlines(), theirs)
        self.assertGreater(sum("linked" in line for line in theirs), 300)
        self.assertGreater(sum("VerifyError" in line for line in theirs), 2000)

    def test_damaged_code_gets_hotspots_verdict(self):
        self.compare("code")

    def test_damaged_code_without_stack_maps_gets_hotspots_verdict(self):
        # Where one change breaks both the code and its tables, HotSpot's old verifier notices the code first.
        self.compare("old", lambda text: text.replace("ClassFormatError", "VerifyError"))

    def test_no_damage_to_a_class_file_crashes(self):
        lines = self.output("run", "-cp", self.folder, "Mutants", "file", 2, 500).splitlines()
        self.assertEqual(len(lines), 500)
        self.assertLessEqual({"ran", "VerifyError", "ClassFormatError"}, {line.split()[2] for line in lines})

    def test_the_message_names_the_method_the_pc_and_the_reason(self):
        source = main_class("Bad", "Object o = args; ((Integer) o).intValue();")
        javac("-d", self.folder, self.write("Bad.java", source))
        file = self.folder / "Bad.class"
        file.write_bytes(
            re.sub(rb"\x2b\xc0\x00.", b"\x2b\0\0\0", file.read_bytes(), flags=re.DOTALL)
        )  # no cast
        run = jvmscope("run", file)
        self.assertEqual(run.returncode, 1)
        self.assertIn(
            "VerifyError: Bad type on operand stack: "
            "found java.lang.String[] where java.lang.Integer is needed, "
            "in Bad.main([Ljava/lang/String;)V at pc 6",
            run.stderr,
        )


class Limits(TestCase):
    def test_each_ends_in_an_exception_that_says_so(self):
        javac("-d", self.folder, ROOT / "tests/samples/OutOfBounds.java")
        for version, home in JDKS.items():
            run = jvmscope("run", "--jdk", home, "-cp", self.folder, "OutOfBounds")
            self.assertEqual(run.returncode, 0, run.stderr)
            results = dict(line.split(": ", 1) for line in run.stdout.splitlines())
            self.assertEqual((results["sound field"], results["sound block"]), ("5 text", "9"))
            wild = {result for title, result in results.items() if title.startswith("wild")}
            self.assertEqual([result.split(":")[0] for result in wild], ["java.lang.InternalError"], results)
            self.assertIn("does not run network code", results["socket"], version)
            self.assertRegex(results["process"], "IOException: .*does not start child processes")
            self.assertIn("does not watch folders", results["watch"])
            self.assertIn("does not run AWT", results["window"])
            self.assertIn("cannot load native libraries", results["library"])
