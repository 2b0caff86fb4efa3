/** Makes the file that `args[0]` names. */
public class Touch {
    public static void main(String[] args) throws Exception {
        new java.io.FileOutputStream(args[0]).close();
    }
}
