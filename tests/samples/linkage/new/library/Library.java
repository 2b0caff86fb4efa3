package library;

public class Library {
    private int privateField;
    public final int finalField = Integer.parseInt("0");
    public static int staticField;
    public int instanceField;

    private void turnsPrivate() {}
    protected void turnsProtected() {}
    public static void turnsStatic() {}
    public final void turnsFinal() {}
    public void turnsVirtual() {}
    public static void use(Grows grows) { grows.added(); }
    public static void use(GrowsToo grows) { grows.added(new int[0], ""); }

    public interface Grows { void added(); }
    public static class Base { public void inherited() {} }
    public abstract static class GrowsToo extends Base {
        public abstract void turnsAbstract();
        @Override public abstract void inherited();
        public abstract long added(int[] numbers, String name);
    }
    public interface Left { default void both() {} static void turnsStatic() {} }
    public interface Right { default void both() {} }
    public static class Leaves {}
    public static class Heir { public Heir(int size) {} }
    public static final class TurnsFinal {}
    public interface TurnsInterface { static void help() {} default void work() {} }
    public static class TurnsClass { public static void help() {} public void work() {} }
    public static sealed class TurnsSealed {}
    public sealed interface TurnsSealedInterface {}
    static final class Only extends TurnsSealed implements TurnsSealedInterface {}
}
