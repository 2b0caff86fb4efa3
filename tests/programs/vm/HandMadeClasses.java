// Checks the instructions that javac does not write, and the errors of linking, with classes assembled here.
import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;

public class HandMadeClasses {
    /** Writes a class of version 49 with one method, {@code public static test}. */
    static class Assembler {
        final ByteArrayOutputStream poolBytes = new ByteArrayOutputStream();
        final DataOutputStream pool = new DataOutputStream(poolBytes);
        int count = 1;

        int text(String text) throws IOException {
            pool.writeByte(1);
            pool.writeUTF(text);
            return count++;
        }

        int entry(int tag, int... operands) throws IOException {
            pool.writeByte(tag);
            for (int operand : operands) pool.writeShort(operand);
            return count++;
        }

        int type(String name) throws IOException { return entry(7, text(name)); }

        int member(int tag, String owner, String name, String descriptor) throws IOException {
            return entry(tag, type(owner), entry(12, text(name), text(descriptor)));
        }

        byte[] finish(String superName, String descriptor, int... code) throws IOException {
            int[] head = {0x21, type("Made"), type(superName), 0, 0, 1, 9, text("test"), text(descriptor), 1, text("Code")};
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(bytes);
            out.writeInt(0xCAFEBABE);
            out.writeInt(49);
            out.writeShort(count);
            poolBytes.writeTo(out);
            for (int value : head) out.writeShort(value);
            out.writeInt(12 + code.length);
            out.writeShort(8);
            out.writeShort(302);
            out.writeInt(code.length);
            for (int b : code) out.writeByte(b);
            out.write(new byte[6]);
            return bytes.toByteArray();
        }
    }

    public static class Target {
        private static int secret;
        public int field;
        public void method() {}
    }

    static void run(String title, byte[] bytes) {
        try {
            Class<?> made = new ClassLoader() {
                Class<?> define() { return defineClass("Made", bytes, 0, bytes.length); }
            }.define();
            System.out.println(title + ": " + made.getMethod("test").invoke(null));
        } catch (InvocationTargetException e) {
            System.out.println(title + ": " + e.getCause().toString().replaceAll("@[0-9a-f]+", "@"));
        } catch (LinkageError | ReflectiveOperationException e) {
            System.out.println(title + ": " + e.getClass().getName());
        }
    }

    static void run(String title, String descriptor, int... code) throws IOException {
        run(title, new Assembler().finish("java/lang/Object", descriptor, code));
    }

    static void use(String title, int opcode, int tag, String owner, String name, String descriptor) throws IOException {
        Assembler assembler = new Assembler();
        int index = assembler.member(tag, owner, name, descriptor);
        run(title, assembler.finish("java/lang/Object", "()V", opcode, 0, index, 0xb1));
    }

    /** One subroutine is called with an array in slot 1, and then with an int there. It collects each time. */
    static void subroutine() throws IOException {
        Assembler assembler = new Assembler();
        int gc = assembler.member(10, "java/lang/System", "gc", "()V");
        run("jsr", assembler.finish("java/lang/Object", "()I",
                0x10, 7, 0xbc, 10, 0x4c,          //  0: slot 1 = new int[7]
                0xa8, 0, 17,                      //  5: jsr 22
                0x2b, 0xbe, 0x10, 100, 0x68, 0x3c, //  8: slot 1 = its length * 100
                0xc9, 0, 0, 0, 8,                 // 14: jsr_w 22
                0x1b, 0x00, 0xac,                 // 19: return slot 1
                0x4b, 0xb8, 0, gc, 0xa9, 0));     // 22: astore_0, System.gc(), ret 0
    }

    public static void main(String[] args) throws IOException {
        subroutine();
        run("swap", "()I", 0x08, 0x05, 0x5f, 0x64, 0xac);
        run("goto_w", "()I", 0xc8, 0, 0, 0, 7, 0x03, 0xac, 0x04, 0xac);
        run("wide", "()J", 0x06, 0xc4, 0x36, 1, 43, 0xc4, 0x84, 1, 43, 0xfc, 0x18, 0xc4, 0x15, 1, 43, 0x85,
                0xc4, 0x37, 1, 44, 0xc4, 0x16, 1, 44, 0xad);
        run("dup_x2", "()I", 0x04, 0x05, 0x06, 0x5b, 0x64, 0x68, 0x64, 0xac);
        run("dup2_x1", "()I", 0x04, 0x05, 0x07, 0x5d, 0x64, 0x68, 0x64, 0x68, 0xac);
        run("dup2_x2", "()J", 0x0a, 0x08, 0x85, 0x5e, 0x65, 0x69, 0xad);
        run("narrow byte", "()B", 0x11, 1, 0x80, 0xac);
        run("narrow boolean", "()Z", 0x05, 0xac);
        run("boolean array", "()I", 0x04, 0xbc, 4, 0x59, 0x03, 0x06, 0x54, 0x03, 0x33, 0xac);
        run("underflow", "()V", 0x57, 0xb1);
        run("falls off", "()V", 0x00);
        run("int as reference", "()Ljava/lang/Object;", 0x04, 0xb0);
        run("unset local", "()I", 0x1b, 0xac);
        run("into an instruction", "()V", 0xa7, 0, 1, 0xb1);
        run("half a long", "()V", 0x0a, 0x57, 0x57, 0xb1);

        String target = "HandMadeClasses$Target";
        use("no class", 0xb2, 9, "Missing", "x", "I");
        use("no field", 0xb2, 9, target, "x", "I");
        use("private field", 0xb2, 9, target, "secret", "I");
        use("not a static field", 0xb2, 9, target, "field", "I");
        use("no method", 0xb8, 10, target, "x", "()V");
        use("not a static method", 0xb8, 10, target, "method", "()V");
        use("hidden class", 0xb8, 10, "HandMadeClasses$Assembler", "x", "()V");
        for (String superName : List.of("java/lang/String", "java/lang/Runnable", "Missing", "Made")) {
            run("extends " + superName, new Assembler().finish(superName, "()V", 0xb1));
        }
        byte[] whole = new Assembler().finish("java/lang/Object", "()V", 0xb1);
        for (int length = 0; length < whole.length; length += 23) run("cut at " + length, Arrays.copyOf(whole, length));
    }
}
