import java.util.Random;
import java.util.function.DoubleUnaryOperator;

/** StrictMath prescribes every bit, and so does a seeded Gaussian that rests on it. */
public class StrictDigits {
  static final double[] EDGES = {
    0.0, -0.0, 0.5, -0.5, 1, -1, 2, 10, 1000, 0.001, 7 / 16.0, 39 / 16.0, 1e-300, 1e300, -1e20,
    Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  static void show(String name, int samples, DoubleUnaryOperator function) {
    StringBuilder line = new StringBuilder(name);
    for (double edge : EDGES) line.append(' ').append(function.applyAsDouble(edge));
    Random random = new Random(1);
    long digest = 0;
    for (int i = 0; i < samples; i++) {
      double x = random.nextDouble() * 2 - 1;
      if (i % 4 == 1) x *= 4;
      if (i % 4 == 2) x = Math.scalb(x, random.nextInt(140) - 70);
      if (i % 4 == 3) x = 1 + Math.scalb(x, -random.nextInt(40));
      digest = digest * 31 + Double.doubleToLongBits(function.applyAsDouble(x));
    }
    System.out.println(line + " " + digest);
  }

  public static void main(String[] args) {
    int samples = args.length > 0 ? Integer.parseInt(args[0]) : 500;
    Random random = new Random(2);
    show("sin", samples, StrictMath::sin);
    show("cos", samples, StrictMath::cos);
    show("tan", samples, StrictMath::tan);
    show("sinh", samples, Math::sinh);
    show("cosh", samples, Math::cosh);
    show("tanh", samples, StrictMath::tanh);
    show("expm1", samples, Math::expm1);
    show("log1p", samples, Math::log1p);
    show("exp", samples, StrictMath::exp);
    show("cbrt", samples, StrictMath::cbrt);
    show("sqrt", samples, StrictMath::sqrt);
    show("pow", samples, x -> StrictMath.pow(1.7, x));
    show("hypot", samples, x -> Math.hypot(1.7, x));
    show("remainder", samples, x -> Math.IEEEremainder(x, 0.3));
    show("asin", samples, StrictMath::asin);
    show("acos", samples, StrictMath::acos);
    show("atan", samples, StrictMath::atan);
    show("atan2 by y", samples, y -> StrictMath.atan2(y, random.nextInt(7) - 3));
    show("atan2 by x", samples, x -> StrictMath.atan2(random.nextInt(7) - 3, x));
    show("log", samples, StrictMath::log);
    show("log10", samples, StrictMath::log10);
    show("gaussian", samples, x -> random.nextGaussian());
    // These are where StrictMath's answer is not the nearest double, and HotSpot's Math gives the nearest.
    System.out.println(Math.log(3) + " " + Math.log10(11) + " " + Math.exp(1));
  }
}
