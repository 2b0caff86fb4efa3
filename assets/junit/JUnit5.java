package jvmscope.junit;

import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the classes and the tests that its arguments name. */
public final class JUnit5 implements TestExecutionListener, PostDiscoveryFilter {
    private final String[] names;

    private JUnit5(String[] names) {
        this.names = names;
    }

    @Override
    public FilterResult apply(TestDescriptor test) {
        return FilterResult.includedIf(!(test.getSource().orElse(null) instanceof MethodSource method)
                || Report.isChosen(names, method.getClassName(), method.getMethodName()));
    }

    private static String classOf(TestIdentifier test) {
        return test.getSource().orElse(null) instanceof MethodSource method
                ? method.getClassName() : test.getLegacyReportingName();
    }

    /** With [1] for one of several runs of a method. */
    private static String methodOf(TestIdentifier test) {
        if (!(test.getSource().orElse(null) instanceof MethodSource method)) return null;
        String name = test.getLegacyReportingName();
        return method.getMethodName().concat(name.substring(name.lastIndexOf(')') + 1));
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        Report.skipped(classOf(test), methodOf(test));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            Report.failed(classOf(test), methodOf(test), result.getThrowable().orElse(null));
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            Report.skipped(classOf(test), methodOf(test));
        } else if (test.isTest()) {
            Report.passed(classOf(test), methodOf(test));
        }
    }

    public static void main(String[] names) throws ClassNotFoundException {
        JUnit5 runner = new JUnit5(names);
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (String name : names) request.selectors(DiscoverySelectors.selectClass(Report.classOf(name)));
        request.filters(EngineFilter.includeEngines("junit-jupiter"), runner);
        LauncherFactory.create().execute(request.build(), runner);
        Report.finish(names);
    }
}
