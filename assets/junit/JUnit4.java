package jvmscope.junit;

import java.util.LinkedHashSet;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs the classes and the tests that its arguments name. */
public final class JUnit4 extends RunListener {
    private boolean isTold;

    @Override
    public void testStarted(Description test) {
        isTold = false;
    }

    @Override
    public void testFailure(Failure failure) {
        isTold = true;
        Description test = failure.getDescription();
        Report.failed(test.getClassName(), test.getMethodName(), failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        testIgnored(failure.getDescription());
    }

    @Override
    public void testIgnored(Description test) {
        isTold = true;
        Report.skipped(test.getClassName(), test.getMethodName());
    }

    @Override
    public void testFinished(Description test) {
        if (!isTold) Report.passed(test.getClassName(), test.getMethodName());
    }

    private static Filter filterFor(String[] names) {
        return new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                for (Description child : test.getChildren()) {
                    if (shouldRun(child)) return true;
                }
                String method = test.getMethodName(); // with [0] if it has parameters
                return Report.isChosen(names, test.getClassName(), method == null ? "" : method.split("\\[")[0]);
            }

            @Override
            public String describe() {
                return String.join(", ", names);
            }
        };
    }

    public static void main(String[] names) throws ClassNotFoundException {
        Set<Class<?>> classes = new LinkedHashSet<>();
        for (String name : names) classes.add(Report.classOf(name));
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new JUnit4());
        for (Class<?> testClass : classes) {
            Runner runner = Request.aClass(testClass).getRunner();
            try {
                if (!Report.isChosen(names, testClass.getName(), "")) filterFor(names).apply(runner);
                runner.run(notifier);
            } catch (NoTestsRemainException e) {
                // Report.finish says so.
            }
        }
        Report.finish(names);
    }
}
