// Exceptions, thrown by the program and by the VM, through a few frames.
public class Failures {
    static int depth(int levels, int[] cells, int i) {
        try {
            if (levels > 0) return depth(levels - 1, cells, i) + 1;
            if (i % 3 == 0) throw new IllegalStateException("no");
            return cells[i % 3] / cells[0];
        } finally {
            cells[1]++;
        }
    }

    public static void main(String[] args) {
        int[] cells = new int[2];
        int caught = 0;
        for (int i = 0; i < 300_000; i++) {
            try {
                depth(4, cells, i);
            } catch (RuntimeException e) {
                caught++;
            }
        }
        System.out.println(caught + " " + cells[1]);
    }
}
