import java.util.*;

/** Many plain objects in an array, sorted by insertion, and a second collection of the same objects. */
public class Roster {
    record Student(String name, int year, List<Integer> marks) {}

    public static void main(String[] args) {
        Student[] students = new Student[6];
        int count = 0;
        for (String name : List.of("Eve", "Chen", "Ann", "Fay", "Dev", "Bob")) {
            Student added = new Student(name, count % 3 + 1, new ArrayList<>(List.of(60 + count)));
            int at = count++;
            for (; at > 0 && students[at - 1].name.compareTo(name) > 0; at--) students[at] = students[at - 1];
            students[at] = added;
        }
        List<Student> seniors = new ArrayList<>();
        for (Student student : students)
            if (student.year == 3 && student.marks.add(90)) seniors.add(student);
        System.out.println(seniors);
    }
}
