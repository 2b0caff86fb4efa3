public class EchoByte {
    public static void main(String[] args) throws Exception {
        System.out.println(System.in.read());
    }
}
