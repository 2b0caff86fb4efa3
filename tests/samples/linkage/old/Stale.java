// Compiled against the classes beside it, and run with those of ../new in their place.
import library.Library;

public class Stale {
    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("no error");
        } catch (LinkageError e) {
            System.out.println(e.toString().replaceAll("@0x[0-9a-f]+", "@") + " / " + e.getCause());
        }
    }

    static class Unfinished implements Library.Grows {}
    static class UnfinishedHeir extends Library.GrowsToo {}
    static class Shy implements Library.Grows { void added() {} }
    static class Torn implements Library.Left, Library.Right {}
    static class OfFinal extends Library.TurnsFinal {}
    static class OfInterface extends Library.TurnsInterface {}
    static class OfClass implements Library.TurnsClass {}
    static class OfSealed extends Library.TurnsSealed {}
    static class OfSealedInterface implements Library.TurnsSealedInterface {}
    static class OfHidden extends library.Hidden {}
    static class Overrides extends Library { @Override public void turnsFinal() {} }
    static class CallsSuper extends Library.GrowsToo { @Override public void turnsAbstract() { super.turnsAbstract(); } }

    static LinkageError failure() {
        try {
            new Library.Gone();
            return null;
        } catch (LinkageError e) {
            return e;
        }
    }

    public static void main(String[] args) {
        Library library = new Library();
        attempt(() -> library.gone(1, ""));
        attempt(() -> new Library(1));
        attempt(() -> new Library.Heir());
        attempt(() -> library.goneField++);
        attempt(() -> library.turnsPrivate());
        attempt(() -> library.turnsProtected());
        attempt(() -> library.privateField++);
        attempt(() -> library.finalField = 1);
        attempt(() -> library.staticField++);
        attempt(() -> Library.instanceField++);
        attempt(() -> library.turnsStatic());
        attempt(() -> Library.turnsVirtual());
        attempt(() -> Library.TurnsInterface.help());
        attempt(() -> Library.TurnsClass.help());
        attempt(() -> ((Library.TurnsInterface) null).work());
        attempt(() -> ((Library.TurnsClass) null).work());
        attempt(() -> ((Library.Left) null).turnsStatic());
        attempt(() -> new Library.TurnsInterface());
        attempt(() -> new library.Hidden());
        attempt(() -> new Library.Gone());
        attempt(() -> Library.use(new Unfinished()));
        attempt(() -> Library.use(new UnfinishedHeir()));
        attempt(() -> Library.use(new Shy()));
        attempt(() -> new Torn().both());
        attempt(() -> new CallsSuper().turnsAbstract());
        attempt(() -> ((Library.Base) new UnfinishedHeir()).inherited());
        attempt(() -> { Library.Left left = new Library.Leaves(); left.both(); });
        attempt(() -> new OfFinal());
        attempt(() -> new OfInterface());
        attempt(() -> new OfClass());
        attempt(() -> new OfSealed());
        attempt(() -> new OfSealedInterface());
        attempt(() -> new OfHidden());
        attempt(() -> new Overrides());
        attempt(() -> Library.Disowned.class.getDeclaringClass());
        attempt(() -> jdk.internal.misc.VM.isBooted());
        LinkageError first = failure(), second = failure();
        System.out.println((first == second) + " " + second + " / " + second.getCause());
    }
}
