/** Merge sort, and then a binary search in the result. */
public class MergeSort {
    static void sort(int[] values, int[] spare, int low, int high) {
        if (low >= high) return;
        int middle = (low + high) / 2;
        sort(values, spare, low, middle);
        sort(values, spare, middle + 1, high);
        merge(values, spare, low, middle, high);
    }

    static void merge(int[] values, int[] spare, int low, int middle, int high) {
        System.arraycopy(values, low, spare, low, high - low + 1);
        int i = low, j = middle + 1;
        for (int k = low; k <= high; k++) {
            if (j > high || (i <= middle && spare[i] <= spare[j])) values[k] = spare[i++];
            else values[k] = spare[j++];
        }
    }

    static int search(int[] values, int wanted) {
        int lo = 0, hi = values.length - 1;
        while (lo <= hi) {
            int mid = (lo + hi) >>> 1;
            if (values[mid] == wanted) return mid;
            if (values[mid] < wanted) lo = mid + 1;
            else hi = mid - 1;
        }
        return -1;
    }

    public static void main(String[] args) {
        int[] values = {38, 27, 43, 3, 9, 82, 10, 55, 21, 64};
        sort(values, new int[values.length], 0, values.length - 1);
        System.out.println(search(values, 55));
    }
}
