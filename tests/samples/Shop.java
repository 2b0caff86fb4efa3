/** A list, a loop and a recursion: something for each kind of question that needs no collection. */
public class Shop {
    static class Item {
        int price;
        Item next;

        Item(int price, Item next) {
            this.price = price;
            this.next = next;
        }
    }

    static int total(Item item) {
        if (item == null) return 0;
        return item.price + total(item.next);
    }

    public static void main(String[] args) {
        Item list = null;
        int count = 0;
        for (int i = 1; i <= 4; i++) {
            list = new Item(i * 7, list);
            count += i * 2;
        }
        Item second = list.next;
        list = null;
        int half = total(second) / 2; // GIVEAWAY: 21
        second.next = null;
        System.out.println("</script><b>left</b> < " + (total(second) + half + count));
    }
}
