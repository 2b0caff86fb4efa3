/** Union-find twice: in two arrays, and with nodes that point to their parents. */
public class UnionFind {
    static int[] parent = new int[8], size = new int[8];

    static class Member {
        final char name;
        Member leader;

        Member(char name) {
            this.name = name;
        }

        Member find() {
            return leader == null ? this : leader.find();
        }
    }

    static int find(int item) {
        while (parent[item] != item) item = parent[item];
        return item;
    }

    static void union(int first, int second) {
        int small = find(first), large = find(second);
        parent[small] = large;
        size[large] += size[small];
    }

    public static void main(String[] args) {
        Member[] members = new Member[8];
        for (int i = 0; i < 8; i++) {
            parent[i] = i;
            size[i] = 1;
            members[i] = new Member((char) ('a' + i));
        }
        for (int[] pair : new int[][] {{0, 1}, {2, 3}, {0, 3}, {4, 3}, {5, 6}}) {
            union(pair[0], pair[1]);
            members[pair[0]].find().leader = members[pair[1]].find();
        }
        System.out.println(find(0) + " " + members[0].find().name);
    }
}
