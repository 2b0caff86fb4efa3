// The loaders that every program has.
public class Parents {
    public static void main(String[] args) {
        var app = Parents.class.getClassLoader();
        var parent = app.getParent();
        System.out.println(parent.getName());
        System.out.println(
            Object.class.getResource("Object.class"));
    }
}
