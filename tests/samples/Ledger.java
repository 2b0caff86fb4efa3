/** Fills several segments of the heap, changes fields all over them, and has them moved, hashed and freed. */
public class Ledger {
    int balance;
    Ledger partner;
    long a, b, c, d, e, f, g, h, i, j, k, l;

    static void trade(Ledger[] accounts, int[] totals, int rounds) {
        for (int round = 0, pick = rounds; round < rounds; round++) {
            for (int spin = 0; spin < 25; spin++) pick = (pick * 31 + 7) % accounts.length;
            accounts[pick].balance += round;
            accounts[pick].partner = accounts[round];
            totals[pick * 13 % totals.length] = round;
        }
    }

    public static void main(String[] args) {
        Ledger[] accounts = new Ledger[5003];
        int[] totals = new int[70_000];
        java.util.Arrays.fill(totals, -1);
        for (int i = 0; i < accounts.length; i++) accounts[i] = new Ledger();
        trade(accounts, totals, 1700);
        for (int i = 0; i < 1000; i++) accounts[i].hashCode();
        trade(accounts, totals, 1000);
        System.gc();
        trade(accounts, totals, 1100);
    }
}
