/** A trie: each node has a place for every letter. */
public class Trie {
    static class Node {
        final Node[] children = new Node[26];
        boolean word;
    }

    static void insert(Node root, String text) {
        Node node = root;
        for (char letter : text.toCharArray()) {
            int place = letter - 'a';
            if (node.children[place] == null) node.children[place] = new Node();
            node = node.children[place];
        }
        node.word = true;
    }

    public static void main(String[] args) {
        Node root = new Node();
        for (String text : new String[] {"to", "tea", "ten", "in", "inn", "a", "team"}) insert(root, text);
        System.out.println(root.children[0].word);
    }
}
