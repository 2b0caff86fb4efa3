// Sorts as a first course writes them.
public class Sorting {
    static void insertionSort(int[] a) {
        for (int i = 1; i < a.length; i++) {
            int value = a[i], j = i - 1;
            for (; j >= 0 && a[j] > value; j--) a[j + 1] = a[j];
            a[j + 1] = value;
        }
    }

    static void quickSort(int[] a, int low, int high) {
        if (low >= high) return;
        int pivot = a[(low + high) >>> 1], i = low, j = high;
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i > j) break;
            int other = a[i];
            a[i++] = a[j];
            a[j--] = other;
        }
        quickSort(a, low, j);
        quickSort(a, i, high);
    }

    static int[] shuffled(int length) {
        int[] a = new int[length];
        for (int i = 0, state = 1; i < length; i++) a[i] = state = state * 1103515245 + 12345;
        return a;
    }

    public static void main(String[] args) {
        int[] few = shuffled(10_000), many = shuffled(1_000_000);
        insertionSort(few);
        quickSort(many, 0, many.length - 1);
        System.out.println(few[5000] + " " + many[5000]);
    }
}
