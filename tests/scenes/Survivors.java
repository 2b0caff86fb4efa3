/* With -Xmn1280 -Xmx4k, a short list that lives through young collections among garbage. */
public class Survivors {
    Survivors next;
    String name;

    public static void main(String[] args) {
        Survivors list = null;
        for (int i = 0; i < 24; i++) {
            int[] scratch = new int[30];
            if (i % 4 != 0) continue;
            Survivors added = new Survivors();
            added.next = list;
            added.name = "node";
            list = added;
        }
    }
}
