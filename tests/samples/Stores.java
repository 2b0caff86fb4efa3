import java.util.concurrent.atomic.AtomicInteger;

/** Stores numbers that nothing else does, in each of the ways that there are. */
public class Stores {
    int plain;
    volatile int shared;
    static volatile int flag;
    static int[] array;
    static AtomicInteger atomic;

    public static void main(String[] args) throws Exception {
        Stores stores = new Stores();
        for (int i = 0; i < 200; i++) { // often enough to be fused
            stores.plain = 770001;
            stores.plain = 770002;
            stores.shared = 770003;
            stores.shared = 770004;
        }
        flag = 770005;
        array = new int[] {770006};
        array[0] = 770007;
        atomic = new AtomicInteger(770008);
        atomic.compareAndSet(770008, 770009);
        Stores.class.getDeclaredField("plain").setInt(stores, 770010);
    }
}
