/** With -Xmn3k -Xmx4k, keeps everything until a promotion fails and the heap is full. */
public class FullHeap {
    public static void main(String[] args) {
        Object[] kept = new Object[40];
        for (int i = 0; ; i++) {
            kept[i] = new byte[250];
        }
    }
}
