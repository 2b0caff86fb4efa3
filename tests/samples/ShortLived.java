public class ShortLived {
    static class User {
        private int num;
        private String id;

        User(int num) { this.num = num; }
        void setId(String id) { this.id = id; }
        synchronized int getNum() { return num; }
    }

    static int visit(int i) {
        User user = new User(i);
        user.setId("guest");
        return user.getNum();
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0, count = Integer.parseInt(args[0]); i < count; i++) sum += visit(i);
        System.out.println(sum);
    }
}
