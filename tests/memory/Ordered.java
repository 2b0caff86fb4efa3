import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.IntStream;

/** Hands plain data from one thread to another in every way that orders it. No model may show a stale value or a race. */
public class Ordered {
    static class Box {
        int number;
        int[] numbers = new int[2];
        List<String> words = new ArrayList<>();

        void fill() {
            number = 42;
            System.arraycopy(new int[] {1, 2}, 0, numbers, 0, 2);
            words.add("seen");
        }

        boolean isFull() {
            return number == 42 && numbers.clone()[1] == 2 && words.size() == 1 && words.get(0) == "seen";
        }
    }

    interface Step {
        void run() throws Exception;
    }

    static Thread start(Step step) {
        Thread thread = new Thread(() -> {
            try {
                step.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        thread.start();
        return thread;
    }

    static void handOver(String name, Step give, Step take) throws Exception {
        Box box = new Box();
        Thread giver = start(() -> {
            box.fill();
            give.run();
        });
        take.run();
        System.out.println(name + " " + box.isFull());
        giver.join();
    }

    static void until(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) Thread.yield();
    }

    static volatile boolean flag;
    static boolean guarded;
    static int word;
    byte first, second;
    volatile boolean small;

    static void language() throws Exception {
        handOver("volatile", () -> flag = true, () -> until(() -> flag));
        Object lock = new Object();
        handOver("wait", () -> {
            synchronized (lock) {
                guarded = true;
                lock.notify();
            }
        }, () -> {
            synchronized (lock) {
                while (!guarded) lock.wait();
            }
        });
        Thread main = Thread.currentThread();
        handOver("interrupt", main::interrupt, () -> {
            try {
                Thread.sleep(10_000);
            } catch (InterruptedException expected) {
            }
        });
        LockSupport.parkNanos(1); // the interrupt has left a permit
        handOver("unpark", () -> LockSupport.unpark(main), LockSupport::park);

        Box joined = new Box(), dead = new Box(), terminated = new Box();
        start(joined::fill).join();
        System.out.println("join " + joined.isFull());
        Thread dying = start(dead::fill);
        until(() -> !dying.isAlive());
        System.out.println("isAlive " + dead.isFull());
        Thread ending = start(terminated::fill);
        until(() -> ending.getState() == Thread.State.TERMINATED);
        System.out.println("getState " + terminated.isFull());
    }

    static final Box REGISTRY = new Box();

    static class Plugin {
        static {
            REGISTRY.fill();
        }

        static void load() {}
    }

    static void initialization() throws Exception {
        boolean[] seen = new boolean[2];
        Thread[] users = new Thread[2];
        for (int i = 0; i < 2; i++) {
            int index = i;
            users[i] = start(() -> {
                Plugin.load();
                seen[index] = REGISTRY.isFull();
            });
        }
        for (Thread user : users) user.join();
        System.out.println("initialization " + (seen[0] && seen[1]));
    }

    static void handles() throws Exception {
        VarHandle word = MethodHandles.lookup().findStaticVarHandle(Ordered.class, "word", int.class);
        handOver("release", () -> word.setRelease(1), () -> until(() -> (int) word.getAcquire() == 1));
        handOver("fences", () -> {
            VarHandle.releaseFence();
            word.setOpaque(2);
        }, () -> {
            until(() -> (int) word.getOpaque() == 2);
            VarHandle.acquireFence();
        });
        handOver("getAndAdd", () -> word.getAndAddRelease(1), () -> until(() -> (int) word.getAndAddAcquire(0) == 3));
        Ordered holder = new Ordered();
        VarHandle small = MethodHandles.lookup().findVarHandle(Ordered.class, "small", boolean.class);
        handOver("boolean", () -> small.compareAndSet(holder, false, true), () -> until(() -> holder.small));
        VarHandle view = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
        ByteBuffer direct = ByteBuffer.allocateDirect(8);
        handOver("native", () -> view.setVolatile(direct, 0, 1), () -> until(() -> (int) view.getVolatile(direct, 0) == 1));
    }

    static void library() throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        handOver("latch", latch::countDown, latch::await);
        Semaphore permits = new Semaphore(0);
        handOver("semaphore", permits::release, permits::acquire);
        CyclicBarrier barrier = new CyclicBarrier(2);
        handOver("barrier", barrier::await, barrier::await);
        Phaser phaser = new Phaser(2);
        handOver("phaser", phaser::arrive, phaser::arriveAndAwaitAdvance);
        Exchanger<String> exchanger = new Exchanger<>();
        handOver("exchanger", () -> exchanger.exchange("a"), () -> exchanger.exchange("b"));
        CompletableFuture<String> future = new CompletableFuture<>();
        handOver("future", () -> future.complete("a"), future::get);
        AtomicLongArray longs = new AtomicLongArray(2);
        handOver("lazySet", () -> longs.lazySet(1, 1), () -> until(() -> longs.get(1) == 1));
        StampedLock stamped = new StampedLock();
        long stamp = stamped.writeLock();
        handOver("stamped", () -> stamped.unlockWrite(stamp), stamped::readLock);
        for (BlockingQueue<String> queue : List.<BlockingQueue<String>>of(new ArrayBlockingQueue<>(1),
                new LinkedBlockingQueue<>(), new SynchronousQueue<>(), new LinkedTransferQueue<>()))
            handOver(queue.getClass().getSimpleName(), () -> queue.put("a"), queue::take);
        for (Collection<String> items : List.<Collection<String>>of(new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedDeque<>(), new ConcurrentSkipListSet<>(), ConcurrentHashMap.newKeySet(),
                new CopyOnWriteArrayList<>(), new Vector<>(), Collections.synchronizedSet(new HashSet<>())))
            handOver(items.getClass().getSimpleName(), () -> items.add("a"), () -> until(() -> items.contains("a")));

        Box[] boxes = new Box[40];
        IntStream.range(0, boxes.length).parallel().forEach(i -> (boxes[i] = new Box()).fill());
        System.out.println("parallel " + Arrays.stream(boxes).allMatch(Box::isFull));
    }

    /** The JDK races on a string's hash and a map's views, but that is not the program's doing. */
    static void readers() throws Exception {
        Map<String, Integer> map = new TreeMap<>(Map.of("a", 1));
        String text = new String("text");
        Step read = () -> Objects.hash(map.keySet().size(), map.values().size(), map.entrySet().size(), text);
        for (Thread reader : List.of(start(read), start(read))) reader.join();
    }

    static void cleaning() throws Exception {
        Box box = new Box();
        CompletableFuture<Boolean> seen = new CompletableFuture<>();
        Object[] owner = {new Object()};
        Cleaner.create().register(owner[0], () -> seen.complete(box.isFull()));
        box.fill();
        owner[0] = null;
        System.gc();
        System.out.println("cleaner " + seen.get());
    }

    /** More threads than a clock has room for. */
    static void crowd() throws Exception {
        int[] count = {0};
        Lock lock = new ReentrantLock();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 70; i++) threads.add(start(() -> {
            lock.lock();
            count[0]++;
            Thread.yield();
            lock.unlock();
        }));
        for (Thread thread : threads) thread.join();
        System.out.println("crowd " + (count[0] == 70));
    }

    public static void main(String[] args) throws Exception {
        language();
        initialization();
        handles();
        library();
        readers();
        cleaning();
        crowd();
        Box last = new Box();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook " + last.isFull())));
        start(last::fill);
    }
}
