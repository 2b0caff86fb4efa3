""".jvms files: they show what the run showed, without a JDK, and any file gets a clear answer."""
import json
import signal
import struct
import subprocess
import zlib

from drafts import await_draft
from harness import PLAIN, ROOT, SANITIZED, TestCase, demo, execute, jvmscope, main_class

SAMPLES = ROOT / "tests/recordings"
SAMPLE = SAMPLES / "version1.jvms"
EVERYTHING = ["-Xmx12k", ROOT / "tests/samples/Everything.java"]
ENDLESS = ROOT / "tests/samples/Endless.java"
NO_JDK = {"JAVA_HOME": "", "PATH": "/nowhere"}
MEMORY_CAP = "-v 500000"
OPENING_SIZE, HEADER_SIZE = 12, 32
DESCRIPTION, SOURCE, EVENTS, CLOSING = range(1, 5)


def block(kind, packed, size):
    header = struct.pack("<4IQI", kind, len(packed), size, size, 0, zlib.crc32(packed))
    return header + struct.pack("<I", zlib.crc32(header)) + packed


def zstd_frame(*parts):
    """Each part is bytes, or a count of zeros."""
    frame = b"\x28\xb5\x2f\xfd\x00\x38"
    for number, part in enumerate(parts, 1):
        size, is_run, content = (part, 1, b"\0") if isinstance(part, int) else (len(part), 0, part)
        frame += (size << 3 | is_run << 1 | (number == len(parts))).to_bytes(3, "little") + content
    return frame


def up_to_closing(content):
    return content[:-HEADER_SIZE - 9]  # zstd needs nine bytes to say nothing


def limited(limit, *arguments):
    return execute("sh", "-c", f'ulimit {limit} && exec "$@"', "sh", PLAIN, *arguments)


class Recordings(TestCase):
    def record(self, *arguments, name="run.jvms", executable=PLAIN, **settings):
        self.output("record", "-o", self.folder / name, *arguments, executable=executable, **settings)
        return self.folder / name

    def assert_refused(self, run, *parts, status=1):
        self.assertEqual((run.returncode, run.stdout, run.stderr.count("\n")), (status, "", 1), run.stderr)
        for part in parts:
            self.assertIn(part, run.stderr)


class Playing(Recordings):
    def test_trace_state_and_pictures_are_those_of_the_run_without_a_jdk(self):
        file = self.record(*EVERYTHING, executable=SANITIZED)
        for command in ["trace"], ["state"], ["state", "--at", "gc:1"]:
            self.assertEqual(self.output(*command, file, env=NO_JDK),
                             self.output(*command, *EVERYTHING, executable=PLAIN))
        picture = ["--at", "Everything.java:20", "--view", "overview"]
        self.assertEqual(self.record(*picture, file, name="played.svg", env=NO_JDK).read_text(),
                         self.record(*picture, *EVERYTHING, name="run.svg").read_text())

    def test_input_is_kept_and_opening_runs_no_code(self):
        source = self.write("Main.java", main_class("Main", """try {
            java.nio.file.Files.write(java.nio.file.Path.of("made"), System.in.readAllBytes());
            System.out.print(java.nio.file.Files.readString(java.nio.file.Path.of("made")));
        } catch (Exception e) {}"""))
        file = self.record(source, stdin="typed", cwd=self.folder)
        (self.folder / "made").unlink()
        source.unlink()
        self.assertEqual(self.state(file, cwd=self.folder)["console"], "typed")
        self.assertEqual(list(self.folder.iterdir()), [file])

    def test_a_part_keeps_its_numbers_and_what_was_printed_before(self):
        whole = self.record(*EVERYTHING)
        last = self.state(whole)["step"] - 1
        for source in EVERYTHING, [whole]:
            part = self.record("--from", "gc:1", "--to", last, *source, name="part.jvms")
            self.assertEqual(self.trace(part)[:-1], self.trace("--from", "gc:1", "--to", last, whole))
            self.assertEqual(self.state(part)["end"]["reason"], "recorded")
        self.assert_refused(jvmscope("state", "--at", 3, part), "starts at step")
        self.assertEqual(self.state("--at", last, self.record("--from", last, whole, name="part.jvms")),
                         self.state("--at", last, whole))

    def test_mixed_mode_plays_back_from_any_step(self):
        run = ["-Xmixed", "-XX:CompileThreshold=2", "--max-steps", 3000,
               ROOT / "tests/programs/vm/Escapes.java"]
        whole = self.record(*run)
        lines = self.trace(whole, executable=PLAIN)
        self.assertIn("compile", {line["event"] for line in lines})
        self.assertEqual(lines, self.trace(*run, executable=PLAIN))
        part = self.record("--from", 2000, whole, name="part.jvms")
        self.assertEqual(self.state(part), self.state(*run, executable=PLAIN))

    def test_there_is_a_sample_of_each_version_and_it_opens(self):
        newest = struct.unpack_from("<I", self.record("--max-steps", 1, *demo("Frames")).read_bytes(), 8)[0]
        for version in range(1, newest + 1):
            sample = SAMPLES / f"version{version}.jvms"
            self.assertEqual(struct.unpack_from("<I", sample.read_bytes(), 8)[0], version)
            end = self.state(sample, env=NO_JDK)
            self.assertEqual((end["console"], end["end"]["reason"]), ("总计 4801 null 64\n", "finished"))
            frame = self.state("--at", "Everything.java:20#5", sample)["threads"][0]["frames"][0]
            self.assertIn({"name": "i", "type": "int", "value": 4}, frame["locals"])


class Writing(Recordings):
    def test_an_endless_program_is_recorded_up_to_the_limit_in_few_bytes(self):
        file = self.record("--max-steps", 500000, ENDLESS)
        state = self.state(file, executable=PLAIN)
        self.assertEqual((state["step"], state["end"]["reason"]), (500000, "step_limit"))
        self.assertLess(file.stat().st_size, 500000)

    def test_ctrl_c_keeps_what_there_is(self):
        with subprocess.Popen([PLAIN, "record", "-o", "run.jvms", ENDLESS], cwd=self.folder, text=True,
                              stderr=subprocess.PIPE) as process:
            await_draft(process, self.folder, 50000)
            process.send_signal(signal.SIGINT)
            message = process.communicate(timeout=60)[1]
        self.assertEqual(process.returncode, 0, message)
        step = self.state(self.folder / "run.jvms", executable=PLAIN)["step"]
        self.assertEqual(message, f"The recording was interrupted, so run.jvms ends at step {step}.\n")

    def test_what_cannot_be_recorded_leaves_no_file(self):
        def refused(*arguments):
            return jvmscope("record", "-o", "run.jvms", *arguments, SAMPLE, cwd=self.folder)

        inside = self.state("--at", "gc:0", SAMPLE)["step"] + 2
        self.assert_refused(refused("--from", inside), "middle of GC(0)", "--from gc:0")
        self.assert_refused(refused("--to", "gc:9"), "never reached")
        self.assert_refused(refused("--at", 3), "--from and --to", status=2)
        full = limited("-f 20", "record", "-o", self.folder / "run.jvms", SAMPLE)
        self.assert_refused(full, "Cannot write", "run.jvms")
        self.assertEqual(list(self.folder.iterdir()), [])


class BadFiles(Recordings):
    def opened(self, content, *options):
        return jvmscope("state", *options, self.write("bad.jvms", content))

    def test_a_file_that_is_cut_off_opens_as_far_as_it_is_whole_and_says_so(self):
        whole, steps = SAMPLE.read_bytes(), []
        for missing in 1, 400, len(whole) // 3:
            run = self.opened(whole[:-missing])
            state = json.loads(run.stdout)
            steps.append(state["step"])
            self.assertRegex(run.stderr, rf"^jvmscope: .* is cut off, .* step {steps[-1]}\. .*\n$")
            self.assertEqual(state["threads"], self.state("--at", steps[-1], SAMPLE)["threads"])
        self.assertEqual(state["end"]["reason"], "cut_off")
        self.assertTrue(steps[0] > steps[1] > steps[2] > 0, steps)
        for size in 0, 5, OPENING_SIZE, 20000:
            self.assert_refused(self.opened(whole[:size]), "cut off before its first step")

    def test_a_damaged_a_newer_and_a_foreign_file(self):
        whole = SAMPLE.read_bytes()
        for place in OPENING_SIZE + 5, 60, len(whole) // 2, len(whole) - 100:
            damaged = whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1:]
            self.assert_refused(self.opened(damaged, "--at", 0), "bad.jvms is damaged")
        self.assert_refused(self.opened(whole[:8] + b"\x63" + whole[9:]), "newer jvmscope", "version 99")
        self.assert_refused(self.opened(b"class Main {}"), "is not a recording")
        self.assert_refused(jvmscope("state", self.folder / "missing.jvms"), "Cannot read")

    def test_events_that_make_no_sense_are_damage_though_the_checksums_are_right(self):
        start = up_to_closing(self.record("--to", 20, SAMPLE).read_bytes())
        closing, write_to_nothing = block(CLOSING, zstd_frame(b""), 0), bytes([47, 3, 2, 120, 1])
        for events, detail in (write_to_nothing, "'write' event near step 20"), (b"\x1f\0", "is damaged."):
            content = start + block(EVENTS, zstd_frame(events), len(events)) + closing
            self.assert_refused(self.opened(content), detail)
            self.assertEqual(json.loads(self.opened(content, "--at", 19).stdout)["step"], 19)

    def test_what_is_past_a_limit_is_refused_before_it_is_unpacked(self):
        start, zeros = up_to_closing(SAMPLE.read_bytes()), zstd_frame(*[1 << 17] * 512)
        for bomb in (block(EVENTS, zeros, 64 << 20) * 65, block(EVENTS, zeros, 3 << 30),
                     block(SOURCE, zeros, 64 << 20), block(SOURCE, zstd_frame(*[1 << 17] * 32), 4 << 20)):
            run = limited(MEMORY_CAP, "state", self.write("bomb.jvms", start + bomb))
            self.assert_refused(run, "more than a recording may hold")

    def test_a_heap_that_does_not_fit_under_a_cap_on_memory(self):
        file = self.record(self.write("Main.java", main_class("Main", "byte[] all = new byte[200_000_000];")))
        self.assert_refused(limited(MEMORY_CAP, "state", file), "more than 163 MB of memory", "smaller heap")
