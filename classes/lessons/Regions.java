public class Regions {
    static class Note { long a, b; Note next; }

    public static void main(String[] args) {
        Note kept = new Note();
        for (int i = 0; i < 30; i++) {
            byte[] scrap = new byte[48];
        }
        kept.next = new Note();
        for (int i = 0; i < 45; i++) {
            byte[] scrap = new byte[48];
        }
    }
}
