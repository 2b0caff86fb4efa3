"""`outcomes` on random small programs, against x86-TSO and JLS 17.4 written out in the plainest way.

MEMORY_PROGRAMS=200 makes it a longer campaign.
"""
import json
import os
import random

from harness import PLAIN, TestCase, javac

PROGRAM_COUNT = int(os.environ.get("MEMORY_PROGRAMS", "3"))
VOLATILES = "uv"


def random_threads(draw):
    """Each is a list of (kind, variable, number): the value of a write, or the register of a read.

    Programs that only ever behave sequentially are passed over.
    """
    while True:
        lengths = draw.choice([(3, 3), (4, 3), (4, 4), (2, 2, 2), (3, 2, 2)])
        numbers = iter(range(1, 1 + sum(lengths)))
        threads = [
            [(draw.choice("rw"), draw.choice("xxxyyyuv"), next(numbers)) for _ in range(n)] for n in lengths
        ]
        if x86_outputs(threads) != x86_outputs(threads, fenced="xyuv"):
            return threads


def registers_of(threads):
    return [number for thread in threads for kind, _, number in thread if kind == "r"]


def source_of(name, threads):
    registers = [f"r{number}" for number in registers_of(threads)]
    methods = [
        " ".join(f"{field} = {n};" if kind == "w" else f"r{n} = {field};" for kind, field, n in thread)
        for thread in threads
    ]
    return f"""class {name} {{
        static int {", ".join(["x", "y", *registers])};
        static volatile int u, v;
        public static void main(String[] args) throws Exception {{
            Thread[] threads = {{{", ".join(f"new Thread(() -> {{ {body} }})" for body in methods)}}};
            for (Thread thread : threads) thread.start();
            for (Thread thread : threads) thread.join();
            System.out.println(java.util.Arrays.toString(new int[] {{{", ".join([*registers, "x"])}}}));
        }}
    }}"""


def replaced(items, index, item):
    return (*items[:index], item, *items[index + 1:])


def printed(threads, seen, last_x):
    return f"{[*(dict(seen)[number] for number in registers_of(threads)), last_x]}\n"


def x86_outputs(threads, fenced=VOLATILES):
    """A machine with store buffers, in which any buffer may drain by one write at any time."""
    start = ((0,) * len(threads), ((),) * len(threads), frozenset(), frozenset())
    outputs, known, pending = set(), {start}, [start]
    while pending:
        pcs, buffers, memory, seen = pending.pop()
        following = []
        for i, (thread, pc, buffer) in enumerate(zip(threads, pcs, buffers)):
            if buffer:
                drained = frozenset(dict([*memory, buffer[0]]).items())
                following.append((pcs, replaced(buffers, i, buffer[1:]), drained, seen))
            if pc == len(thread) or any(variable in fenced for variable, _ in buffer):
                continue
            kind, variable, number = thread[pc]
            after = replaced(pcs, i, pc + 1)
            if kind == "w":
                following.append((after, replaced(buffers, i, (*buffer, (variable, number))), memory, seen))
            else:
                value = dict([*memory, *buffer]).get(variable, 0)
                following.append((after, buffers, memory, seen | {(number, value)}))
        if not following:
            outputs.add(printed(threads, seen, dict(memory).get("x", 0)))
        pending += set(following) - known
        known.update(following)
    return outputs


def java_results(threads):
    """The outputs, and the fields with races. `done` has for each action all that happen before it."""
    outputs, races = set(), set()

    def readable(variable, done, before):
        writes = [action for action in done if action[:2] == ("w", variable)]
        if variable in VOLATILES:
            return [writes[-1][2] if writes else 0]
        hiding = [write for write in writes if write in before]
        values = [write[2] for write in writes if not any(write in done[other] for other in hiding)]
        return values if hiding else [*values, 0]

    def go_on(pcs, done, seen):
        if len(done) == sum(map(len, threads)):
            outputs.update(printed(threads, seen, value) for value in readable("x", done, set(done)))
        for i, (thread, pc) in enumerate(zip(threads, pcs)):
            if pc == len(thread):
                continue
            kind, variable, number = action = thread[pc]
            sources = thread[:pc]
            if kind == "r" and variable in VOLATILES:
                sources = sources + [other for other in done if other[:2] == ("w", variable)]
            before = set(sources).union(*(done[source] for source in sources))
            unordered = [other for other in done if other[1] == variable and other not in before]
            if variable not in VOLATILES and any("w" in (kind, other[0]) for other in unordered):
                races.add(variable)
            for value in readable(variable, done, before) if kind == "r" else [number]:
                go_on(replaced(pcs, i, pc + 1), {**done, action: before}, {**seen, number: value})

    go_on((0,) * len(threads), {}, {})
    return outputs, races


class RandomPrograms(TestCase):
    def test_the_models_allow_exactly_what_their_rules_do(self):
        programs = {f"P{seed}": random_threads(random.Random(seed)) for seed in range(PROGRAM_COUNT)}
        source = "\n".join(source_of(name, threads) for name, threads in programs.items())
        javac("-d", self.folder, self.write("Programs.java", source))
        for name, threads in programs.items():
            java_outputs, races = java_results(threads)
            for model, outputs in (("x86", x86_outputs(threads)), ("java", java_outputs)):
                with self.subTest(model=model, threads=threads):
                    words = ("outcomes", "--json", "--memory", model, "-cp", self.folder, name)
                    found = json.loads(self.output(*words, executable=PLAIN))
                    self.assertTrue(found["complete"])
                    self.assertEqual({outcome["output"] for outcome in found["outcomes"]}, outputs)
                    self.assertEqual({race["field"] for race in found["races"]}, races)
