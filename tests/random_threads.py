"""Random small programs with threads, as Java and as a model whose every interleaving can be tried."""
import random

FIELDS, LOCKS = 2, 2


class Body:
    """One thread. `code` is a list of (operation, operand...), and `r` its one variable."""

    def __init__(self, draw, number, length):
        self.draw, self.number, self.code = draw, number, []
        self.java = self.block(length, ())

    def block(self, length, held):
        return " ".join(self.statement(held) for _ in range(length))

    def emit(self, java, *operation):
        self.code.append(operation)
        return java

    def statement(self, held):
        draw = self.draw
        field, value = draw.randrange(FIELDS), draw.randint(1, 3)
        kinds = ["read", "read", "write", "write", "copy", "cas", "if", "print", "spin", "sleep"]
        kinds += ["monitor", "monitor", "lock"] * (len(held) < 2)
        kinds += ["wait", "notify", "notify", "notifyAll"] * (bool(held) and held[-1] < LOCKS)
        kind = draw.choice(kinds)
        if kind == "read":
            return self.emit(f"r = 4 * r + f{field};", kind, field)
        if kind == "write":
            return self.emit(f"f{field} = {value};", kind, field, value)
        if kind == "copy":
            return self.emit(f"f{field} = r % 4;", kind, field)
        if kind == "cas":
            return self.emit(f"r = 4 * r + atomic.compareAndExchange(0, {value});", kind, value)
        if kind == "print":
            return self.emit(f"System.out.print({self.number});", kind)
        if kind == "spin":
            return self.emit(f"while (f{field} == {value}) Thread.yield();", kind, field, value)
        if kind == "sleep":
            return "Thread.sleep(1);"
        if kind == "if":
            return self.branch(held)
        if kind in ("monitor", "lock"):
            return self.locked(kind, held)
        if kind != "wait":
            return self.emit(f"m{held[-1]}.{kind}();", kind, held[-1])
        self.code += [("wait", held[-1]), ("enter", held[-1])]
        return f"m{held[-1]}.wait();"

    def branch(self, held):
        start = len(self.code)
        self.code.append(None)
        inside = self.statement(held)
        self.code[start] = ("unless", len(self.code))
        return f"if (r % 2 == 0) {{ {inside} }}"

    def locked(self, kind, held):
        """Lock number LOCKS is the ReentrantLock."""
        free = [lock for lock in (range(LOCKS) if kind == "monitor" else [LOCKS]) if lock not in held]
        if not free:
            return ""
        lock = self.draw.choice(free)
        self.code.append(("enter", lock))
        inside = self.block(self.draw.randint(1, 2), (*held, lock))
        self.code.append(("exit", lock))
        if kind == "lock":
            return f"lock.lock(); {inside} lock.unlock();"
        return f"synchronized (m{lock}) {{ {inside} }}"


class Program:
    def __init__(self, seed):
        draw = random.Random(seed)
        count = draw.choice((2, 3, 3))
        self.name = f"Random{seed}"
        self.bodies = [Body(draw, number, draw.randint(1, 6 - count)) for number in range(count)]

    def java(self):
        cases = "\n".join(f"case {body.number}: {body.java} break;" for body in self.bodies)
        return f"""
            public class {self.name} extends Thread {{
                static int f0, f1;
                static final Object m0 = new Object(), m1 = new Object();
                static final java.util.concurrent.locks.Lock lock =
                    new java.util.concurrent.locks.ReentrantLock();
                static final java.util.concurrent.atomic.AtomicInteger atomic =
                    new java.util.concurrent.atomic.AtomicInteger();
                int number, result;
                public void run() {{
                    int r = 0;
                    try {{
                        Thread.sleep(0);
                        switch (number) {{ {cases} }}
                    }} catch (InterruptedException e) {{}}
                    result = r;
                }}
                public static void main(String[] args) throws InterruptedException {{
                    {self.name}[] all = new {self.name}[{len(self.bodies)}];
                    for (int i = 0; i < all.length; i++) (all[i] = new {self.name}()).number = i;
                    for (Thread thread : all) thread.start();
                    for (Thread thread : all) thread.join();
                    StringBuilder line = new StringBuilder();
                    for ({self.name} thread : all) line.append(' ').append(thread.result);
                    System.out.print(line.append(' ').append(f0).append(f1));
                }}
            }}"""

    def successors(self, state, thread):
        """A state is the threads' places and variables, the memory, the locks, who waits, and the output."""
        places, variables, memory, taken, waiting, output = state
        code = self.bodies[thread].code
        if places[thread] == len(code) or any(waiter == thread for waiter, _ in waiting):
            return
        kind, *operands = code[places[thread]]
        place, r, memory, waitings = places[thread] + 1, variables[thread], list(memory), [waiting]
        if kind == "enter" and operands[0] in taken or kind == "spin" and memory[operands[0]] == operands[1]:
            return
        if kind == "read":
            r = 4 * r + memory[operands[0]]
        elif kind in ("write", "copy"):
            memory[operands[0]] = operands[1] if kind == "write" else r % 4
        elif kind == "cas":
            r, memory[FIELDS] = 4 * r + memory[FIELDS], memory[FIELDS] or operands[0]
        elif kind == "print":
            output += str(thread)
        elif kind == "unless" and r % 2:
            place = operands[0]
        elif kind in ("enter", "exit", "wait"):
            taken ^= {operands[0]}
            waitings = [waiting | {(thread, operands[0])} if kind == "wait" else waiting]
        elif kind in ("notify", "notifyAll"):
            waiters = {waiter for waiter in waiting if waiter[1] == operands[0]}
            waitings = [waiting - {one} for one in waiters] if kind == "notify" else [waiting - waiters]
        places, variables = (old[:thread] + (new,) + old[thread + 1:]
                             for old, new in ((places, place), (variables, r)))
        for waiting in waitings or [waiting]:
            yield places, variables, tuple(memory), taken, waiting, output

    def brute_force(self):
        """Every output, and whether the program can get stuck."""
        zeros = (0,) * len(self.bodies)
        left = [(zeros, zeros, (0,) * (FIELDS + 1), frozenset(), frozenset(), "")]
        seen, outputs, gets_stuck = set(left), set(), False
        while left:
            places, variables, memory, *_, output = state = left.pop()
            following = {after for thread in range(len(zeros)) for after in self.successors(state, thread)}
            if all(place == len(body.code) for place, body in zip(places, self.bodies)):
                outputs.add(" ".join([output, *map(str, variables), f"{memory[0]}{memory[1]}"]))
            else:
                gets_stuck |= not following
            left += following - seen
            seen |= following
        return sorted(outputs), gets_stuck
