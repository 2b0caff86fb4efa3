"""Maven and Gradle folders, JUnit tests, and the jars of libraries."""
import json
import unittest
import zipfile
from pathlib import Path

from harness import JDK, PLAIN, TestCase, javac, jvmscope, main_class

HAS_JUNIT_4 = Path("/usr/share/maven-repo/junit/junit").is_dir()
HAS_JUNIT_5 = Path("/usr/share/maven-repo/org/junit/jupiter").is_dir()

STACK = """package shop;
public class Stack {
    int size;
    public void push() { size++; }
    public int size() { return size; }
}"""

JUNIT_5 = """package shop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class StackTest {
    Stack stack = new Stack();
    // @Test void commentedOut() {}
    @Test @DisplayName("void other() {") void pushes() {
        stack.push();
        assertNotNull(getClass().getResource("/data.txt"));
        assertThrows(ArithmeticException.class, () -> stack.size /= 0);
        assertEquals(2, stack.size());
    }
    @Nested class Empty {
        @Test void hasNoSize() { assertEquals(0, stack.size()); }
    }
}"""

JUNIT_4 = """package shop;
import org.junit.*;
public class StackTest extends Base {
    @Test(expected = AssertionError.class) public void asserts() { assert new Stack().size() == 1; }
    @Ignore @Test public void later() {}
}"""


def dependency(artifact, version="", more=""):
    version = version and f"<version>{version}</version>"
    name = f"<groupId>acme.tools</groupId><artifactId>{artifact}</artifactId>"
    return f"<dependency>{name}{version}{more}</dependency>"


def pom(artifact, body=""):
    return f"""\ufeff<?xml version="1.0"?>\r\n<!-- <module>none</module> -->\r
        <project xmlns="http://maven.apache.org/POM/4.0.0">
        <artifactId>{artifact}</artifactId>{body}</project>"""


class Projects(TestCase):
    def call(self, *arguments, **settings):
        """With the test's folder as the user's home."""
        return jvmscope(*arguments, cwd=self.folder, env={"HOME": str(self.folder)}, **settings)

    def publish(self, folder, artifact, version, code="", needs=""):
        """A library whose class, named after it, has a method that gives its version."""
        name = artifact.title()
        method = f'public static String version() {{ return "{version}"{code}; }}'
        source = self.write(f"made/{version}/{name}.java", f"public class {name} {{ {method} }}")
        javac("-g", "-cp", self.folder / "made/2", source)
        stem = f"{folder}/{artifact}-{version}"
        self.write(f"{stem}.pom", pom(artifact, f"<dependencies>{needs}</dependencies>"))
        with zipfile.ZipFile(self.folder / f"{stem}.jar", "w", zipfile.ZIP_DEFLATED) as jar:
            jar.write(source.with_suffix(".class"), f"{name}.class")
        return self.folder / f"{stem}.jar"

    def publish_both(self):
        """Gear needs Bolt. One lies where Maven keeps it, and the other where Gradle does."""
        for version in "23":
            self.publish(f".gradle/caches/modules-2/files-2.1/acme.tools/bolt/{version}/9f", "bolt", version)
        needs = dependency("bolt", "2") + dependency("absent", "1", "<scope>test</scope>")
        return self.publish(".m2/repository/acme/tools/gear/1", "gear", "1", " + Bolt.version()", needs)

    def test_maven_modules_with_their_dependencies_and_resources(self):
        self.publish_both()
        self.write("app/pom.xml", pom("all", f"""<modules><module>core</module><module>tool</module></modules>
            <properties><gear.version>1</gear.version></properties><dependencyManagement><dependencies>
            {dependency("gear", "${gear.version}")}</dependencies></dependencyManagement>"""))
        parent = "<parent><groupId>acme.tools</groupId><artifactId>all</artifactId></parent>"
        self.write("app/core/pom.xml",
                   pom("core", f"{parent}<dependencies>{dependency('gear')}</dependencies>"))
        self.write("app/tool/pom.xml", pom("tool", f"""{parent}<dependencies>{dependency("core", "1")}
            {dependency("spring", "6.1")}</dependencies>"""))
        self.write("app/core/src/main/java/shop/Stack.java", STACK)
        self.write("app/core/src/main/resources/data.txt", "text")
        self.write("app/tool/src/main/java/Other.java", main_class("Other", ""))
        self.write("app/tool/src/main/java/Main.java", main_class("Main", """
            System.out.println(Gear.version());
            System.out.println(Main.class.getResource("/data.txt") != null && new shop.Stack() != null);"""))
        run = self.call("run", "app")
        self.assertEqual(run.returncode, 2)
        self.assertIn("app has several main methods. Choose one with --main: Main, Other.\n", run.stderr)
        run = self.call("run", "--main", "Main", "app/pom.xml")
        self.assertEqual(run.stdout, "12\ntrue\n")
        self.assertRegex(run.stderr, r"^jvmscope: Not on this machine: acme.tools:spring:6.1\. .*lib\.\n$")

    def test_gradle_with_a_catalogue_and_a_version_that_is_not_at_hand(self):
        self.publish_both()
        self.write("g/settings.gradle.kts", 'rootProject.name = "g"\ninclude("util", ":app")')
        self.write("g/gradle/libs.versions.toml", """[versions]\nbolt = "2.5"\n[libraries]
            acme-bolt = { module = "acme.tools:bolt", version.ref = "bolt" }""")
        self.write("g/util/build.gradle", """ext.gear = '1'\ndependencies { api "acme.tools:gear:$gear" }
            sourceSets { main { java { srcDirs = ['code'] } } }""")
        self.write("g/app/build.gradle.kts", """dependencies {
            // implementation("acme.tools:absent:1")
            implementation(project(":util")); implementation(libs.acme.bolt)
            testImplementation("acme.tools:absent:1") }""")
        self.write("g/util/code/shop/Stack.java", STACK)
        self.write("g/app/src/main/java/Main.java",
                   main_class("Main", "new shop.Stack(); System.out.println(Gear.version());"))
        run = self.call("run", "g/app/src/main/java/Main.java")
        self.assertEqual(run.stdout, "13\n")
        self.assertEqual(run.stderr,
                         "jvmscope: acme.tools:bolt:2.5 is not on this machine, so bolt-3.jar is used.\n")

    def test_mistakes_are_named(self):
        self.write("broken/pom.xml", "<project><dependencies></project>")
        self.write("empty/build.gradle", "")
        self.write("plain/StackTest.java", JUNIT_5)
        for words, message in [(["broken"], "pom.xml is not well-formed XML. Error on line 1"),
                               (["empty"], "empty has no Java sources"),
                               (["--main", "Stack", "plain"], "plain has no main method"),
                               (["--test", "pops", "plain"], "StackTest#pushes, StackTest$Empty#hasNoSize")]:
            self.assertIn(message, self.call("run", *words).stderr)

    def stepped_classes(self, *arguments):
        steps = [json.loads(line) for line in self.call("trace", *arguments).stdout.splitlines()]
        return {step["class"] for step in steps if step["event"] == "instruction"}

    def test_a_library_is_folded_but_the_jar_of_the_main_class_is_not(self):
        library = self.publish("lib", "bolt", "2")
        source = self.write("src/Main.java", main_class("Main", "Bolt.version();"))
        javac("-cp", library, "-d", self.folder / "out", source)
        with zipfile.ZipFile(self.folder / "app.jar", "w") as jar:
            jar.write(self.folder / "out/Main.class", "Main.class")
        self.assertEqual(self.stepped_classes("-cp", f"{library}:app.jar", "Main"), {"Main"})
        self.assertIn("Bolt", self.stepped_classes("--into-library", "-cp", f"{library}:out", "Main"))

    def test_sources_on_the_class_path_are_compiled(self):
        self.write("shared/shop/Stack.java", STACK)
        self.write("mine/Main.java", main_class("Main", "new shop.Stack().push();"))
        self.assertEqual(self.stepped_classes("-cp", "shared:mine", "Main"), {"Main", "shop.Stack"})

    @unittest.skipUnless(HAS_JUNIT_5, "JUnit 5 is not installed")
    def test_one_test_of_junit_5_is_stepped_up_to_its_failure(self):
        self.write("m/pom.xml", pom("m"))
        self.write("m/src/main/java/shop/Stack.java", STACK)
        self.write("m/src/test/java/shop/StackTest.java", JUNIT_5)
        self.write("m/src/test/resources/data.txt", "")
        run = self.call("trace", "--test", "pushes", "m", executable=PLAIN)
        steps = [json.loads(line) for line in run.stdout.splitlines()]
        self.assertEqual({step["method"] for step in steps if step["event"] == "instruction"},
                         {"<init>", "pushes", "push", "lambda$pushes$0", "size"})
        self.assertEqual([(step["line"], step["thrown"]) for step in steps if "thrown" in step],
                         [(10, "new"), (11, "leaves_test")])
        output = "".join(step["text"] for step in steps if step["event"] == "output")
        self.assertRegex(output, r"^FAILED  StackTest#pushes\n.*expected: <2> but was: <1>\n"
                                 r"\tat shop.StackTest.pushes\(StackTest.java:11\)\n0 passed, 1 failed\n$")

    @unittest.skipUnless(HAS_JUNIT_4, "JUnit 4 is not installed")
    def test_a_class_of_junit_4_finds_its_code_without_a_build_file(self):
        self.write("src/shop/Stack.java", STACK)
        self.write("test/shop/StackTest.java", JUNIT_4)
        self.write("test/shop/Base.java",
                   "package shop; public abstract class Base { @org.junit.Test public void old() {} }")
        run = self.call("run", "test/shop/StackTest.java", executable=PLAIN)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        self.assertEqual(sorted(run.stdout.splitlines()),
                         ["2 passed, 0 failed, 1 skipped", "passed  StackTest#asserts",
                          "passed  StackTest#old", "skipped StackTest#later"])

    @unittest.skipUnless((JDK / "lib/src.zip").exists(), "The JDK's source is not installed")
    def test_the_source_of_the_jdk_is_shown_but_not_recorded(self):
        self.write("Main.java", main_class("Main", "Math.abs(args.length);"))
        inside = ["--at", "java.lang.Math.abs", "--panel", "source"]
        self.call("record", "-o", "live.svg", *inside, "--into-library", "Main.java")
        self.call("record", "-o", "run.jvms", "--into-library", "Main.java")
        self.call("record", "-o", "kept.svg", *inside, "run.jvms")
        self.assertIn("return", (self.folder / "live.svg").read_text())
        self.assertNotIn("return", (self.folder / "kept.svg").read_text())
