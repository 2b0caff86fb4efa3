public class Hoarding {
    record Item(Item older) {}

    public static void main(String[] args) {
        Item newest = null;
        while (true) {
            newest = new Item(newest);
            for (int i = 0; i < 30; i++) new Item(null);
        }
    }
}
