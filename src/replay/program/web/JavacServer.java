import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * Runs javac for each request on its input, so that only the first pays for loading it. See javac_runner.c.
 *
 * <p>A request is texts that are each closed by NUL: a language, the number of arguments, and those. The reply
 * is a file with the digit of javac's status, and then what it has printed.
 */
public final class JavacServer {
    public static void main(String[] replyPath) throws IOException {
        File reply = new File(replyPath[0]);
        File draft = new File(replyPath[0] + ".draft");
        for (String language; (language = readText()) != null; ) {
            String[] arguments = new String[Integer.parseInt(readText())];
            for (int i = 0; i < arguments.length; i++) arguments[i] = readText();
            Locale.setDefault(language.equals("zh") ? Locale.SIMPLIFIED_CHINESE : Locale.US);
            StringWriter output = new StringWriter();
            int status = com.sun.tools.javac.Main.compile(arguments, new PrintWriter(output));
            try (FileOutputStream file = new FileOutputStream(draft)) {
                file.write('0' + status);
                file.write(output.toString().getBytes(StandardCharsets.UTF_8));
            }
            draft.renameTo(reply);
        }
    }

    /** Gives null at the end of the input. */
    private static String readText() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int next; (next = System.in.read()) != 0; bytes.write(next)) {
            if (next < 0) return null;
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }
}
