import java.util.Arrays;

// Runs a tool of the JDK or of a jar as part of a program, since only a program's allocations get --gc-stress.
public class Launcher {
    public static void main(String[] args) throws Exception {
        Object rest = Arrays.copyOfRange(args, 1, args.length);
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
    }
}
