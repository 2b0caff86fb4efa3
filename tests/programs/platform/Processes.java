// What a program can learn of its own process, of others and of the machine, and its own signal handlers.
import java.lang.management.ManagementFactory;
import java.util.concurrent.LinkedBlockingQueue;
import sun.misc.Signal;
import sun.misc.SignalHandler;

public class Processes {
    static void handles() {
        ProcessHandle own = ProcessHandle.current(), parent = own.parent().orElseThrow();
        System.out.println(own.isAlive() + " " + parent.isAlive() + " " + ProcessHandle.of(Integer.MAX_VALUE));
        System.out.println(ProcessHandle.of(own.pid()).orElseThrow().equals(own) + " " + own.children().count());
        ProcessHandle.Info info = own.info();
        System.out.println(info.command().isPresent() + " " + info.user().equals(parent.info().user()));
        String[] arguments = info.arguments().orElseThrow();
        System.out.println(arguments[arguments.length - 1]);
        System.out.println(!parent.info().startInstant().orElseThrow().isAfter(info.startInstant().orElseThrow()));
    }

    static void machine() {
        var system = (com.sun.management.UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println((system.getTotalMemorySize() > 0) + " " + (system.getTotalSwapSpaceSize() >= 0));
        System.out.println((system.getProcessCpuTime() > 0) + " " + (system.getSystemLoadAverage() >= 0));
        System.out.println(system.getOpenFileDescriptorCount() >= 3 && system.getMaxFileDescriptorCount() > 3);
    }

    static void signals() throws InterruptedException {
        var caught = new LinkedBlockingQueue<String>();
        Signal user = new Signal("USR1");
        SignalHandler handler = signal -> caught.add(signal + " " + signal.getNumber() + " in " + Thread.currentThread().getName());
        System.out.println(Signal.handle(user, handler) == SignalHandler.SIG_DFL);
        Signal.raise(user);
        System.out.println(caught.take());
        System.out.println(Signal.handle(user, SignalHandler.SIG_IGN) == handler);
        for (String name : new String[] {"SEGV", "KILL", "NONE"}) {
            try {
                Signal.handle(new Signal(name), handler);
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        Thread.sleep(60_000);
    }

    public static void main(String[] args) throws Exception {
        handles();
        machine();
        signals();
    }
}
