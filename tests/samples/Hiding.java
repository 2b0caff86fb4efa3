/** Moves the only reference to an object to where a concurrent collector does not look. */
public class Hiding {
    Hiding next;

    public static void main(String[] args) {
        Hiding near = new Hiding(), far = null;
        near.next = new Hiding();
        for (int i = 0; i < 5; i++) {
            Hiding link = new Hiding();
            link.next = far;
            far = link;
        }
        System.gc();
        byte[] humongous = new byte[300];
        Hiding fresh = new Hiding();
        fresh.next = near.next;
        near.next = null;
        for (int i = 0; i < 50; i++) humongous[i]++;
        System.out.println(fresh.next != null);
    }
}
