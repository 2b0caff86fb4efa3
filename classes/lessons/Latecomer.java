// A subclass is loaded late.
public class Latecomer {
    static class Animal {
        int legs() { return 4; }
    }

    static class Bird extends Animal {
        int legs() { return 2; }
        static Animal hatch() { return new Bird(); }
    }

    static int shoes(Animal animal) {
        return animal.legs();
    }

    public static void main(String[] args) {
        Animal dog = new Animal();
        int sum = shoes(dog) + shoes(dog);
        sum += shoes(dog) + shoes(dog);
        Animal hen = Bird.hatch();
        System.out.println(sum + shoes(hen));
    }
}
