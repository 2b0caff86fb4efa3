import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Prints what VisualVM's reader finds in dumps of samples/Hoard.java. */
public class VisualVmReader {
    public static void main(String[] args) throws Exception {
        for (String path : args) {
            Heap heap = HeapFactory.createHeap(new File(path));
            Instance list = (Instance) heap.getJavaClassByName("Hoard").getValueOfStaticField("sessions");
            Instance session = heap.getJavaClassByName("Hoard$Session").getInstances().get(0);
            Instance holder = session;
            while (!holder.isGCRoot() && !holder.equals(list)) holder = holder.getNearestGCRootPointer();
            System.out.println(list.getValueOfField("size") + " sessions of " + session.getValueOfField("serial")
                    + ", held by a " + holder.getJavaClass().getName());
            System.out.println("each retains " + session.getRetainedSize());
            for (GCRoot root : heap.getGCRoots())
                if (root instanceof ThreadObjectGCRoot thread && thread.getStackTrace() != null)
                    for (StackTraceElement frame : thread.getStackTrace())
                        if (frame.getClassName().equals("Hoard")) System.out.println(frame);
        }
    }
}
