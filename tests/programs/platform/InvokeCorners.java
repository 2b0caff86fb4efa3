// Checks hidden classes, call sites, serializable lambdas, the rarer method handles, and reflection's small print.
import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.nio.ByteOrder;
import java.util.*;
import java.util.function.*;

public class InvokeCorners {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT, ElementType.PARAMETER})
    @interface Unit { String value() default "m"; long[] scale() default {1L << 40}; }

    record Span(@Unit("km") double length, List<@Unit String> names) implements Serializable {}

    interface Greeter { default String greet() { return "hello"; } }

    static class Secret implements Supplier<String>, Greeter {
        public String get() { return getClass().isHidden() + " " + reveal() + " " + new Throwable().getStackTrace()[0].getMethodName(); }
    }

    static String reveal() { return "revealed"; }
    static int twice(int n) { return 2 * n; }
    static String recover(ArithmeticException e, int n) { return "caught " + n; }
    static String divide(int n) { return "" + 1 / n; }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        byte[] file = InvokeCorners.class.getResourceAsStream("InvokeCorners$Secret.class").readAllBytes();
        Class<?> hidden = lookup.defineHiddenClass(file, true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        System.out.println(((Supplier<?>) hidden.getDeclaredConstructor().newInstance()).get() + " " + hidden.getNestHost()
                + " " + hidden.getName().replaceAll("0x.*", "") + " " + hidden.getCanonicalName());

        MethodHandle twice = lookup.findStatic(InvokeCorners.class, "twice", MethodType.methodType(int.class, int.class));
        MutableCallSite site = new MutableCallSite(twice);
        MethodHandle invoker = site.dynamicInvoker();
        int total = 0;
        for (int i = 0; i < 200; i++) {
            if (i == 150) site.setTarget(MethodHandles.identity(int.class));
            total += (int) invoker.invokeExact(i);
        }
        MethodHandle guarded = MethodHandles.catchException(lookup.unreflect(InvokeCorners.class.getDeclaredMethod("divide", int.class)),
                ArithmeticException.class, lookup.findStatic(InvokeCorners.class, "recover", MethodType.methodType(String.class, ArithmeticException.class, int.class)));
        MethodHandle greet = lookup.findVirtual(Secret.class, "greet", MethodType.methodType(String.class));
        System.out.println(total + " " + guarded.invoke(0) + " " + greet.invoke(new Secret()) + " " + lookup.revealDirect(twice));
        System.out.println(MethodHandleProxies.asInterfaceInstance(IntUnaryOperator.class, twice).applyAsInt(4)
                + " " + MethodHandles.countedLoop(MethodHandles.constant(int.class, 5), MethodHandles.constant(int.class, 1),
                        MethodHandles.dropArguments(twice, 1, int.class)).invoke());
        System.out.println((int) MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).get(new byte[] {0, 0, 0, 1, 2}, 1));
        System.out.println(lookup.findStatic(Class.class, "forName", MethodType.methodType(Class.class, String.class)).invoke("InvokeCorners"));
        try {
            lookup.findVirtual(String.class, "nothing", MethodType.methodType(void.class));
        } catch (NoSuchMethodException e) {
            System.out.println(e.getMessage());
        }

        int offset = 3;
        System.out.println(copy((IntUnaryOperator & Serializable) n -> n + offset).applyAsInt(1) + " " + copy(new Span(2, List.of("a"))));
        for (RecordComponent component : Span.class.getRecordComponents()) {
            Unit unit = component.getAnnotation(Unit.class);
            System.out.println(component.getGenericType() + " " + (unit == null ? component.getAnnotatedType().getClass().getSimpleName() : unit.value() + unit.scale()[0]));
        }
        System.out.println(List.of(Span.class.getDeclaredConstructors()[0].getParameters()));
        Greeter proxy = (Greeter) Proxy.newProxyInstance(Greeter.class.getClassLoader(), new Class<?>[] {Greeter.class},
                (self, method, arguments) -> InvocationHandler.invokeDefault(self, method, arguments) + " by proxy");
        Method method = InvokeCorners.class.getDeclaredMethod("twice", int.class);
        for (int i = 0; i < 30; i++) total = (int) method.invoke(null, (short) i);
        System.out.println(proxy.greet() + " " + total + " " + new Object() {}.getClass().getEnclosingMethod().getName());
        try {
            String.class.getDeclaredField("value").setAccessible(true);
        } catch (InaccessibleObjectException e) {
            System.out.println(e.getClass());
        }
    }
}
