import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.spi.ToolProvider;

/**
 * Runs javac once for each line of its input, which holds the arguments with NUL between them. It answers each with
 * a line: an empty one for success, and otherwise javac's complaints with NUL for their line breaks.
 */
public class Compiler {
    public static void main(String[] args) throws IOException {
        var javac = ToolProvider.findFirst("javac").orElseThrow();
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var answers = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        for (String request; (request = requests.readLine()) != null; ) {
            var complaints = new StringWriter();
            var log = new PrintWriter(complaints);
            int status = javac.run(log, log, request.split("\0"));
            answers.println(status == 0 ? "" : ("status " + status + "\n" + complaints).replace('\n', '\0'));
        }
    }
}
