"""A run repeats exactly: in another folder, in another environment, and from its journal."""
import shutil

from harness import JDKS, PLAIN, ROOT, TestCase, execute, javac


class AnywhereTest(TestCase):
    def test_the_folder_and_the_environment_change_no_step(self):
        near = self.folder / "a"
        far = self.folder.joinpath(*["课程 with spaces & a long name"] * 6)
        javac("-g", "-d", near, ROOT / "tests/samples/Anywhere.java")
        shutil.copytree(near, far)
        crowded = {"HOME": str(far), "LC_ALL": "zh_CN.UTF-8", "TZ": "Asia/Shanghai"}
        crowded |= {f"VARIABLE_{number}": "x" * number for number in range(200)}
        for version, jdk in JDKS.items():
            with self.subTest(jdk=version):
                first = self.state("--jdk", jdk, "Anywhere", cwd=near, executable=PLAIN)
                arguments = "--jdk", jdk, "-cp", f"missing:{far}", "Anywhere"
                second = self.state(*arguments, cwd=far.parent, env=crowded, executable=PLAIN)
                self.assertEqual(first["end"]["reason"], "finished")
                self.assertEqual((first["console"], first["step"]), (second["console"], second["step"]))


class SkipTest(TestCase):
    def check(self, executable, *arguments, **settings):
        run = execute(executable.parent / "tests/tools/check_replay", *arguments, cwd=self.folder, **settings)
        self.assertEqual((run.returncode, run.stderr), (0, ""))

    def test_into_collections_and_between_them(self):
        self.check(PLAIN, "47003", "-Xmn256k", "-Xmx2m", ROOT / "tests/samples/Hoard.java")

    def test_with_threads_clocks_and_random_numbers(self):
        self.check(PLAIN, "250007", ROOT / "tests/samples/Anywhere.java")

    def test_inside_the_library_with_archives_and_native_memory(self):
        source = ROOT / "tests/programs/library/Archives.java"
        self.check(PLAIN, "100003", "--into-library", "--max-steps", "300000", source)
