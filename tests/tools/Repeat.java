import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;

/** Repeat COUNT FOLDER CLASS...: runs each so often with fresh statics, and lists what it has printed. */
public class Repeat {
    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        URL[] folder = {Path.of(args[1]).toUri().toURL()};
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        for (int i = 2; i < args.length; i++) {
            Set<String> outputs = new TreeSet<>();
            for (int round = Integer.parseInt(args[0]); round > 0; round--) {
                ByteArrayOutputStream output = new ByteArrayOutputStream();
                System.setOut(new PrintStream(output, true));
                Class<?> program = new URLClassLoader(folder, null).loadClass(args[i]);
                program.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
                outputs.add(output.toString().strip().replace('\n', '|'));
            }
            for (String output : outputs) out.println(args[i] + ":" + output);
        }
    }
}
