// The flag that names a class most exactly counts, whatever the order, also once a loader has settings of its own.
public class AssertionFlags {
    static class Chosen {}
    static class Other {}

    static void show() {
        for (Class<?> type : new Class<?>[] {Chosen.class, Other.class, java.util.List.class, java.util.zip.CRC32.class,
                                             java.io.File.class, java.sql.Date.class, int[].class})
            System.out.println(type.getName() + " " + type.desiredAssertionStatus());
    }

    public static void main(String[] args) {
        show();
        AssertionFlags.class.getClassLoader().setClassAssertionStatus("Unrelated", false);
        java.sql.Date.class.getClassLoader().setClassAssertionStatus("Unrelated", false);
        show();
    }
}
