public class Aliases {
    static class Cat { int lives = 9; }

    public static void main(String[] args) {
        Cat tom = new Cat();
        Cat pet = tom;
        Cat twin = new Cat();
        pet.lives--;
        boolean same = tom == twin;
        pet = twin;
        tom = twin;
        int[] row = {1, 2, 3};
        int[][] grid = {row, row};
        grid[0][0] = 7;
        grid[1] = row.clone();
    }
}
