import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.TreeMap;

/** Prints what a program can see of the way in which it was launched. Each argument names one thing. */
public class Settings {
    static Object kept;

    public static void main(String[] args) throws Exception {
        for (String what : args) {
            switch (what) {
                case "properties" -> new TreeMap<>(System.getProperties()).forEach(Settings::print);
                case "options" -> print(what, ManagementFactory.getRuntimeMXBean().getInputArguments());
                case "place" -> System.out.printf("%s %s %.2f%n", TimeZone.getDefault().getID(), Locale.getDefault(), 3.14);
                case "processors" -> print(what, Runtime.getRuntime().availableProcessors());
                case "trace" -> print(what, failure(50).getStackTrace().length + " " + failure(0).getMessage());
                case "depth" -> print(what, depth());
                case "strings" -> strings();
                case "unloading" -> unloading();
                case "resizing" -> resizing();
                case "bean" -> bean();
                case "collect" -> collect();
                default -> print(what, System.getProperty(what));
            }
        }
    }

    static void print(Object name, Object value) {
        System.out.println(name + "=" + value);
    }

    static Throwable failure(int depth) {
        try {
            return depth > 0 ? failure(depth - 1) : new Error(kept.toString());
        } catch (NullPointerException e) {
            return e;
        }
    }

    static int depth() {
        try {
            return depth() + 1;
        } catch (StackOverflowError e) {
            return 0;
        }
    }

    static void strings() throws Exception {
        var value = String.class.getDeclaredField("value");
        value.setAccessible(true);
        String built = new StringBuilder("ab").append('c').toString();
        print("bytes", ((byte[]) value.get("abc")).length + " " + ((byte[]) value.get(built)).length);
        print("same", built.equals("abc") + " " + (built.intern() == "abc"));
    }

    static void unloading() throws Exception {
        URL[] path = {Settings.class.getProtectionDomain().getCodeSource().getLocation()};
        var loaded = new WeakReference<>(new URLClassLoader(path, null).loadClass("Settings"));
        System.gc();
        print("unloaded", loaded.get() == null);
    }

    /** The JDK's own objects move the figures a little, so they are rounded to 8 MB. */
    static void resizing() {
        List<byte[]> blocks = new ArrayList<>();
        for (int i = 0; i < 4; i++) blocks.add(new byte[5 << 20]);
        for (int round = 0; round < 3; round++) {
            System.gc();
            print("heap", Runtime.getRuntime().totalMemory() >> 23);
            blocks.remove(0);
        }
    }

    static void bean() {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        String[][] changes = {{"MaxHeapFreeRatio", "90"}, {"MinHeapFreeRatio", "95"}, {"MinHeapFreeRatio", "101"},
            {"HeapDumpPath", "a.hprof"}, {"PrintConcurrentLocks", "true"}, {"NewRatio", "1"}, {"NoSuchFlag", "1"}};
        for (String[] change : changes) {
            try {
                bean.setVMOption(change[0], change[1]);
            } catch (IllegalArgumentException e) {
                print(change[0], "refused");
            }
        }
        for (String name : ("MaxHeapFreeRatio MinHeapFreeRatio HeapDumpPath PrintConcurrentLocks NewRatio NewSize "
                + "MaxHeapSize MaxRAMPercentage ActiveProcessorCount UseG1GC UseCompressedOops").split(" "))
            print(name, bean.getVMOption(name));
        print("manageable", bean.getDiagnosticOptions().stream().map(option -> option.getName()).sorted().toList());
    }

    static void collect() {
        System.gc();
        try {
            kept = new byte[64 << 20];
        } catch (OutOfMemoryError e) {
            print("caught", e.getMessage());
        }
    }
}
