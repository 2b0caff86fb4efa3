public class Hot {
  static class User {
    private int num;
    private String id;

    User(String id) {
      this.id = id;
    }

    void setNum(int num) {
      this.num = num;
    }

    synchronized int getNum() {
      return num;
    }
  }

  static User last;

  static int local(int i) {
    User user = new User("u");
    user.setNum(i);
    return user.getNum() + user.id.length();
  }

  static User returned(int i) {
    User user = new User("r");
    user.setNum(i);
    return user;
  }

  static void stored() {
    last = new User("s");
  }

  public static void main(String[] args) {
    int sum = local(1) + local(2) + local(3) + local(4) + local(5);
    for (int i = 0; i < 6; i++) {
      sum += local(i);
    }
    for (int i = 0; i < 6; i++) {
      sum += returned(i).getNum();
      stored();
    }
    System.out.println(sum);
  }
}
