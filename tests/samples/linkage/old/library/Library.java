package library;

public class Library {
    public int goneField, privateField, finalField, staticField;
    public static int instanceField;

    public Library() {}
    public Library(int size) {}
    public long gone(int count, String name) { return 0; }
    public void turnsPrivate() {}
    public void turnsProtected() {}
    public void turnsStatic() {}
    public void turnsFinal() {}
    public static void turnsVirtual() {}
    public static void use(Grows grows) {}
    public static void use(GrowsToo grows) {}

    public interface Grows {}
    public static class Base { public void inherited() {} }
    public static class GrowsToo extends Base { public void turnsAbstract() {} }
    public interface Left { default void both() {} default void turnsStatic() {} }
    public interface Right {}
    public static class Leaves implements Left {}
    public static class Heir {}
    public static class Gone {}
    public static class Disowned {}
    public static class TurnsFinal {}
    public static class TurnsInterface { public static void help() {} public void work() {} }
    public interface TurnsClass { static void help() {} default void work() {} }
    public static class TurnsSealed {}
    public interface TurnsSealedInterface {}
}
