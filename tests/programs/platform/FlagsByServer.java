import java.lang.management.ManagementFactory;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/** JOL checks the VM's name, and then asks for its flags through the platform's MBean server. */
public class FlagsByServer {
    public static void main(String[] args) throws Exception {
        System.out.println(System.getProperty("java.vm.name").toLowerCase().contains("openjdk"));
        var bean = new ObjectName("com.sun.management:type=HotSpotDiagnostic");
        for (String name : new String[] {"UseCompressedClassPointers", "ObjectAlignmentInBytes"}) {
            var option = (CompositeData) ManagementFactory.getPlatformMBeanServer()
                    .invoke(bean, "getVMOption", new Object[] {name}, new String[] {"java.lang.String"});
            System.out.println(name + " = " + option.get("value"));
        }
    }
}
