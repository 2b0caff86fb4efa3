import java.math.BigInteger;

// BigInteger's loops over arrays of ints, and Math's functions.
public class Digits {
    public static void main(String[] args) {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 12_000; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        double sum = 0;
        for (int i = 1; i <= 3_000_000; i++) sum += Math.sqrt(i) * Math.abs(Math.sin(i)) + Math.log(i);
        System.out.println(factorial.toString().hashCode() + " " + (long) sum);
    }
}
