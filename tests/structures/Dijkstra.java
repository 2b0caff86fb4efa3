import java.util.*;

/** Shortest paths in a graph whose adjacency lists hold edges with weights. */
public class Dijkstra {
    static class Vertex {
        final char name;
        int distance = 99;
        final List<Edge> edges = new ArrayList<>();

        Vertex(char name) {
            this.name = name;
        }
    }

    record Edge(Vertex to, int weight) {}

    public static void main(String[] args) {
        Vertex[] vertices = new Vertex[7];
        for (int i = 0; i < vertices.length; i++) vertices[i] = new Vertex((char) ('A' + i));
        for (int[] e : new int[][] {{0, 1, 4}, {0, 2, 1}, {2, 1, 2}, {1, 3, 5}, {2, 4, 8}, {3, 4, 1}, {3, 5, 6}, {4, 5, 2},
                {4, 6, 7}, {5, 6, 3}})
            vertices[e[0]].edges.add(new Edge(vertices[e[1]], e[2]));

        PriorityQueue<Vertex> queue = new PriorityQueue<>(Comparator.comparingInt(v -> v.distance));
        vertices[0].distance = 0;
        queue.add(vertices[0]);
        while (!queue.isEmpty()) {
            Vertex near = queue.poll();
            for (Edge edge : near.edges) {
                Vertex far = edge.to;
                if (near.distance + edge.weight >= far.distance) continue;
                queue.remove(far);
                far.distance = near.distance + edge.weight;
                queue.add(far);
            }
        }
        System.out.println(vertices[6].distance);
    }
}
