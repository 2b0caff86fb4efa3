// Three users, and where each can get to.
public class Escapes {
    static class User { int num; }
    static User last;

    static int local() {
        User user = new User();
        user.num = 7;
        return user.num;
    }

    static User returned() {
        User user = new User();
        return user;
    }

    static void stored() {
        User user = new User();
        last = user;
    }

    public static void main(String[] args) {
        local(); local(); local(); local();
        local();
        returned(); returned(); returned();
        returned(); returned();
        stored(); stored(); stored();
        stored(); stored();
        for (int i = 0; i < 300; i++)
            local();
    }
}
