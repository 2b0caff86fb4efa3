import java.lang.invoke.MethodType;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Prints the class, name and descriptor of each native method in the modules that are its arguments. */
public class DeclaredNatives {
    public static void main(String[] modules) throws Exception {
        for (String module : modules) {
            try (var reader = ModuleFinder.ofSystem().find(module).orElseThrow().open()) {
                for (String file : reader.list().toList()) {
                    if (file.endsWith(".class") && !file.equals("module-info.class"))
                        list(file.substring(0, file.length() - ".class".length()));
                }
            }
        }
    }

    static void list(String name) throws ClassNotFoundException {
        for (Method method : Class.forName(name.replace('/', '.'), false, null).getDeclaredMethods()) {
            if (!Modifier.isNative(method.getModifiers())) continue;
            var type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
            System.out.println(name + " " + method.getName() + " " + type.toMethodDescriptorString());
        }
    }
}
