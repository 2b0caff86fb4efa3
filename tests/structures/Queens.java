import java.util.*;

/** Backtracking: five queens on a board, with a ragged table beside it. */
public class Queens {
    static final List<List<Integer>> solutions = new ArrayList<>();

    static boolean isSafe(List<Integer> columns, int column) {
        for (int row = 0; row < columns.size(); row++) {
            int distance = Math.abs(columns.get(row) - column);
            if (distance == 0 || distance == columns.size() - row) return false;
        }
        return true;
    }

    static void place(char[][] board, List<Integer> columns, int row) {
        if (row == board.length) solutions.add(new ArrayList<>(columns));
        for (int column = 0; row < board.length && column < board.length && solutions.size() < 3; column++) {
            if (!isSafe(columns, column)) continue;
            board[row][column] = 'Q';
            columns.add(column);
            place(board, columns, row + 1);
            columns.remove(row);
            board[row][column] = '.';
        }
    }

    public static void main(String[] args) {
        int[][] pascal = {{1}, {1, 1}, {1, 2, 1}, {1, 3, 3, 1}};
        char[][] board = new char[5][5];
        for (char[] line : board) Arrays.fill(line, '.');
        place(board, new ArrayList<>(), 0);
        System.out.println(solutions + " " + pascal[3][1]);
    }
}
