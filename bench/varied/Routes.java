import java.util.*;

// Shortest paths with the library's lists, heaps and trees.
public class Routes {
    record Edge(int to, int length) {}

    public static void main(String[] args) {
        int size = 50_000;
        List<List<Edge>> edges = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            edges.add(new LinkedList<>());
            for (int k = 1; k <= 4; k++) edges.get(i).add(new Edge((i * 7 * k + k) % size, 1 + (i + k) % 13));
        }
        TreeMap<Integer, Integer> distances = new TreeMap<>();
        PriorityQueue<Edge> queue = new PriorityQueue<>(Comparator.comparingInt(Edge::length));
        for (queue.add(new Edge(0, 0)); !queue.isEmpty(); ) {
            Edge nearest = queue.poll();
            if (distances.putIfAbsent(nearest.to(), nearest.length()) != null) continue;
            for (Edge edge : edges.get(nearest.to())) queue.add(new Edge(edge.to(), nearest.length() + edge.length()));
        }
        System.out.println(distances.size() + " " + distances.lastEntry());
    }
}
