import java.util.regex.Pattern;

// Concatenation, formatting, splitting and regular expressions.
public class Reports {
    public static void main(String[] args) {
        Pattern number = Pattern.compile("(\\d+)\\.(\\d\\d)");
        long total = 0;
        for (int i = 0; i < 100_000; i++) {
            String line = "item " + i + ", price " + i % 97 + "." + (10 + i % 90) + ", kind " + (char) ('a' + i % 26);
            if (i % 10 == 0) line += String.format(", %5d of %s", i, "many");
            var found = number.matcher(line.split(",")[1]);
            if (found.find()) total += Integer.parseInt(found.group(1)) + line.toUpperCase().indexOf("KIND");
        }
        System.out.println(total);
    }
}
