// Shifts and masks on ints and longs, in static fields and a table.
public class Checksums {
    static final int[] TABLE = new int[256];
    static long state = 88172645463325252L;

    public static void main(String[] args) {
        for (int i = 0; i < 256; i++) {
            int entry = i;
            for (int bit = 0; bit < 8; bit++) entry = (entry & 1) != 0 ? entry >>> 1 ^ 0xEDB88320 : entry >>> 1;
            TABLE[i] = entry;
        }
        int crc = -1;
        long sum = 0;
        for (int i = 0; i < 20_000_000; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
            crc = TABLE[(crc ^ (int) state) & 0xFF] ^ crc >>> 8;
            sum = (sum + (crc & 0xFFFF)) % 1_000_000_007L;
        }
        System.out.println(crc + " " + sum);
    }
}
