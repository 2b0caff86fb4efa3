// From a class file to a class in use.
public class Loading {
    public static void main(String[] args) {
        Settings unused = null;
        int port = Settings.port;
        if (port == 0) new Spare();
        System.out.println(port);
    }
}

class Settings {
    static int port = 8080;

    static void neverCalled() { port = 0; }
}

class Spare {}
