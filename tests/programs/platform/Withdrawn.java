// What older textbooks teach and newer JDKs refuse: Thread.stop, suspend and resume, and a security manager.
import java.lang.reflect.InvocationTargetException;
import java.security.*;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

@SuppressWarnings("removal")
public class Withdrawn {
    static volatile int count;
    static final Object LOCK = new Object();

    interface Job { void run() throws Exception; }

    static void order(Thread thread, String method) throws Exception {
        Thread.class.getMethod(method).invoke(thread);
    }

    static Thread start(String name, Job job) {
        Semaphore started = new Semaphore(0);
        Thread thread = new Thread(() -> {
            try {
                synchronized (LOCK) {
                    started.release();
                    while (true) job.run();
                }
            } catch (Throwable e) {
                System.out.println(name + " " + e + " " + Thread.holdsLock(LOCK));
            }
        });
        thread.setDaemon(true);
        thread.start();
        started.acquireUninterruptibly();
        return thread;
    }

    static void stop(Thread thread) throws Exception {
        Thread.sleep(0, 1);
        order(thread, "stop");
        thread.join();
    }

    static void threads() throws Exception {
        Thread counter = start("counter", () -> count++);
        order(counter, "suspend");
        int seen = count;
        Thread.sleep(5);
        System.out.println((count == seen) + " " + counter.getState());
        order(counter, "resume");
        while (count == seen) Thread.yield();
        stop(counter);
        stop(start("sleeper", () -> Thread.sleep(100_000)));
        stop(start("waiter", LOCK::wait));
        stop(start("parked", LockSupport::park));
        try {
            order(Thread.currentThread(), "stop");
        } catch (InvocationTargetException e) {
            System.out.println("main " + e.getCause());
        }
    }

    static void attempt(String what, Job job) {
        try {
            job.run();
            System.out.println(what + " is allowed");
        } catch (Exception e) {
            System.out.println(what + " " + e);
        }
    }

    static class Manager extends SecurityManager {
        String caller() { return getClassContext()[1].getName(); }
    }

    static void security() throws Exception {
        Manager manager = new Manager();
        System.out.println(manager.caller());
        System.setSecurityManager(manager);
        attempt("version", () -> System.getProperty("java.version"));
        attempt("home", () -> System.getProperty("user.home"));
        attempt("privileged", () -> AccessController.doPrivileged((PrivilegedAction<String>) () -> System.getProperty("user.home")));
        attempt("library", () -> String.format("%,d", 1000));
        Thread thread = new Thread(() -> attempt("file", () -> new java.io.FileWriter("forbidden")));
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        if (Runtime.version().feature() > 17) {
            attempt("manager", () -> System.setSecurityManager(new SecurityManager()));
            return;
        }
        threads();
        security();
    }
}
