import java.util.*;

/** Arrays and collections that lead back to themselves. */
public class Knots {
    static class Holder {
        Object held;
    }

    public static void main(String[] args) {
        List<Object> outer = new ArrayList<>();
        outer.add(new ArrayList<Object>(List.of(outer)));
        Object[] itself = new Object[2];
        itself[0] = itself;
        Holder holder = new Holder();
        holder.held = new Object[] {new Object[] {holder}};
        Map<String, Object> map = new HashMap<>();
        map.put("again", map);
        System.out.println(outer.size());
    }
}
