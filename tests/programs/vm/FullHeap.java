// Checks that objects keep their contents, hashes and locks through collections, and that a full heap recovers.
import java.lang.ref.*;
import java.util.*;

public class FullHeap {
    static class Link {
        final Link next;
        final int[] payload;
        final int hash = hashCode();
        Link younger;

        Link(Link next, int size) {
            this.next = next;
            payload = new int[size];
            payload[size - 1] = size;
        }
    }

    static volatile Object risen;

    static class Phoenix {
        final String name = "phoenix".repeat(2);

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() { risen = this; }
    }

    static boolean isWhole(Link link) {
        for (; link != null; link = link.next) {
            if (link.hash != link.hashCode() || link.payload[link.payload.length - 1] != link.payload.length) return false;
            if (link.younger != null && !isWhole(link.younger)) return false;
        }
        return true;
    }

    public static void main(String[] args) throws InterruptedException {
        Link chain = null;
        Object lock = new Object();
        synchronized (lock) {
            for (int i = 1; i <= 40; i++) {
                chain = new Link(chain, i * 300);
                for (Link link = chain; link != null; link = link.next) link.younger = new Link(null, 1 + i % 7 * 2000);
            }
        }
        System.out.println("whole " + isWhole(chain) + ", unlocked " + !Thread.holdsLock(lock));

        SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        for (int round = 0; round < 3; round++) {
            Link hoard = null;
            try {
                while (true) hoard = new Link(hoard, 100_000);
            } catch (OutOfMemoryError e) {
                boolean whole = isWhole(hoard);
                hoard = null;
                System.out.println(e + ", whole " + whole + ", soft " + soft.get());
            }
        }
        try {
            System.out.println(new long[Integer.MAX_VALUE].length);
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
        new Phoenix();
        while (risen == null) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println(((Phoenix) risen).name + " " + isWhole(chain));
        Runtime runtime = Runtime.getRuntime();
        System.out.println(runtime.maxMemory() + " " + runtime.totalMemory());
    }
}
