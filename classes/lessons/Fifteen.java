// How long does an object stay young?
public class Fifteen {
    public static void main(String[] args) {
        int[] kept = {1, 2, 3};
        for (int i = 0; i < 36; i++) {
            byte[] garbage = new byte[400];
        }
    }
}
