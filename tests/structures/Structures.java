import java.util.Arrays;

/** Runs the program of this folder that its first argument names, so that one compilation serves for all. */
public class Structures {
    public static void main(String[] args) {
        String[] rest = Arrays.copyOfRange(args, 1, args.length);
        switch (args[0]) {
            case "Assorted" -> Assorted.main(rest);
            case "Big" -> Big.main(rest);
            case "BinaryHeap" -> BinaryHeap.main(rest);
            case "Chaining" -> Chaining.main(rest);
            case "DigitSum" -> DigitSum.main(rest);
            case "Dijkstra" -> Dijkstra.main(rest);
            case "Expression" -> Expression.main(rest);
            case "Homework" -> Homework.main(rest);
            case "Josephus" -> Josephus.main(rest);
            case "Knots" -> Knots.main(rest);
            case "Library" -> Library.main(rest);
            case "LruCache" -> LruCache.main(rest);
            case "MergeSort" -> MergeSort.main(rest);
            case "Playlist" -> Playlist.main(rest);
            case "Queens" -> Queens.main(rest);
            case "RedBlack" -> RedBlack.main(rest);
            case "ReverseList" -> ReverseList.main(rest);
            case "Roster" -> Roster.main(rest);
            case "Rotations" -> Rotations.main(rest);
            case "Routes" -> Routes.main(rest);
            case "Scramble" -> Scramble.main(rest);
            case "SkipList" -> SkipList.main(rest);
            case "Trie" -> Trie.main(rest);
            case "UnionFind" -> UnionFind.main(rest);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
