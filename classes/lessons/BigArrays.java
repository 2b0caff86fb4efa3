public class BigArrays {
    public static void main(String[] args) {
        byte[] half = new byte[112];
        byte[] more = new byte[120];
        byte[] big = new byte[560];
        big = null;
        for (int i = 0; i < 20; i++) {
            byte[] scrap = new byte[48];
        }
    }
}
