package jvmscope.junit;

/** Says how each test has gone, and ends the run with status 1 unless all have passed. */
final class Report {
    private static int passed, failed, skipped;

    private Report() {}

    /** Loads the class of a name such as a.StackTest#pops, with assertions on as Maven and Gradle have them. */
    static Class<?> classOf(String name) throws ClassNotFoundException {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        loader.setDefaultAssertionStatus(true);
        return Class.forName(name.split("#")[0], false, loader);
    }

    /** Whether one of the names is that class, or that test of it. */
    static boolean isChosen(String[] names, String className, String method) {
        for (String name : names) {
            boolean isWhole = className.equals(name) || className.startsWith(name.concat("$"));
            if (isWhole || name.equals(String.join("#", className, method))) return true;
        }
        return false;
    }

    private static void say(String outcome, String className, String test) {
        StringBuilder line = new StringBuilder(outcome).append(className.substring(className.lastIndexOf('.') + 1));
        System.out.println(test == null ? line : line.append('#').append(test));
    }

    static void passed(String className, String test) {
        passed++;
        say("passed  ", className, test);
    }

    static void skipped(String className, String test) {
        skipped++;
        say("skipped ", className, test);
    }

    static void failed(String className, String test, Throwable failure) {
        failed++;
        say("FAILED  ", className, test);
        for (int depth = 0; failure != null && depth < 10; depth++, failure = failure.getCause()) {
            System.err.println(depth == 0 ? failure.toString() : "Caused by: ".concat(failure.toString()));
            for (StackTraceElement frame : failure.getStackTrace()) {
                String name = frame.getClassName();
                boolean isJUnits = name.startsWith("org.junit.") || name.startsWith("jvmscope.junit.");
                if (frame.getModuleName() == null && !isJUnits) System.err.println("\tat ".concat(frame.toString()));
            }
        }
    }

    static void finish(String[] names) {
        if (passed + failed + skipped == 0) {
            System.err.println("JUnit finds no test in ".concat(String.join(", ", names)));
            System.exit(1);
        }
        StringBuilder line = new StringBuilder().append(passed).append(" passed, ").append(failed).append(" failed");
        System.out.println(skipped == 0 ? line : line.append(", ").append(skipped).append(" skipped"));
        System.exit(failed == 0 ? 0 : 1);
    }
}
