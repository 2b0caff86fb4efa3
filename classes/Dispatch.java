// The object's class decides which method runs:
// a call takes the same entry of another vtable.
// Best seen in the Classes view (key 4).
public class Dispatch {
    public static void main(String[] args) {
        Animal[] pets = {new Animal(), new Dog()};
        for (Animal pet : pets) {
            pet.speak(); // Dog overrides it
            pet.sleep(); // Dog inherits it
        }
        Pet rex = new Dog();
        rex.hashCode(); // see its mark word
        rex.play();     // through an itable
    }
}

interface Pet {
    void play();
}

class Animal {
    static int sounds;
    long slept;

    void speak() { sounds++; }
    void sleep() { slept += 8; }
}

class Dog extends Animal implements Pet {
    boolean happy; // fills a gap in Animal
    String name = "Rex";

    @Override
    void speak() { sounds += 2; }

    public void play() { happy = true; }
}
