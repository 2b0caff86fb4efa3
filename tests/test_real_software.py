"""Programs that nobody here wrote, on each JDK."""
import re
from pathlib import Path

from harness import JDKS, PLAIN, ROOT, TestCase, execute, javac

JARS = Path("/usr/share/java")
SOURCES = [ROOT / f"tests/programs/core/{name}.java" for name in ("ShapesAndStreams", "TryFinally")]


class RealSoftware:
    home = None
    executable = PLAIN
    timeout = 120

    def on_both(self, *call, flags=()):
        """Each VM runs in a folder of its own. Gives the two outcomes, with the files that they wrote."""
        ours = [self.executable, "run", "--jdk", self.home, *flags]
        vms = {"theirs": [self.home / "bin/java"], "ours": ours}
        for name, vm in vms.items():
            folder = self.folder / name
            folder.mkdir()
            run = execute(*vm, *call, cwd=folder, timeout=self.timeout)
            yield run, {path.name: path.read_bytes() for path in folder.iterdir()}

    def compare_compilers(self, *call, flags=()):
        (theirs, their_files), (ours, our_files) = self.on_both(*call, flags=flags)
        self.assertEqual((ours.returncode, ours.stdout, ours.stderr), (0, theirs.stdout, theirs.stderr))
        self.assertGreater(len(their_files), 1)
        self.assertEqual(our_files, their_files)

    def test_javac(self):
        self.compare_compilers("-cp", ".", "com.sun.tools.javac.Main", "-g", "-d", ".", *SOURCES)

    def test_javac_optimised(self):
        self.compare_compilers("-cp", ".", "com.sun.tools.javac.Main", "-g", "-d", ".", *SOURCES,
                               flags=["-Xmixed", "-XX:CompileThreshold=1"])

    def test_eclipse_compiler(self, flags=()):
        source = ROOT / "tests/programs/everyday/LambdaCapture.java"
        main = "org.eclipse.jdt.internal.compiler.batch.Main"
        sources = [source, source.with_name("StaticInitOrder.java")]
        self.compare_compilers(
            "-cp", JARS / "eclipse-jdt-core.jar", main, "-8", "-proc:none", "-d", ".", *sources, flags=flags
        )

    def test_junit(self):
        class_path = f"{self.folder}:{JARS / 'junit4.jar'}"
        javac("-cp", class_path, "-d", self.folder, ROOT / "tests/samples/StackTest.java")
        theirs, ours = (
            (run.returncode, re.sub(r"Time: .*", "", run.stdout))
            for run, _ in self.on_both("-cp", class_path, "org.junit.runner.JUnitCore", "StackTest")
        )
        self.assertEqual(ours, theirs)
        self.assertIn("Tests run: 3,  Failures: 1", ours[1])


def load_tests(loader, suite, _pattern):
    for version, home in JDKS.items():
        members = {"home": home, "__module__": __name__}
        suite.addTests(loader.loadTestsFromTestCase(type(f"jdk{version}", (RealSoftware, TestCase), members)))
    return suite
