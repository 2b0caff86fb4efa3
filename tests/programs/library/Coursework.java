// Checks the corners of the class library that assignments reach for.
import java.io.*;
import java.math.*;
import java.security.MessageDigest;
import java.text.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.logging.*;

public class Coursework {
    sealed interface Shape permits Circle {}
    record Circle(double radius, List<String> tags) implements Shape {}
    enum Day { MON, TUE }

    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null; ) System.out.println(new StringTokenizer(line).countTokens() + " " + line);
        System.out.println(new Circle(1.5, List.of("红")) + " " + EnumSet.allOf(Day.class) + " " + Shape.class.isSealed());
        System.out.println(new BigDecimal(2).sqrt(MathContext.DECIMAL64) + " " + BigInteger.TWO.pow(99).mod(BigInteger.valueOf(1009)));
        System.out.println(Math.pow(1.05, 30) + " " + Math.exp(1) + " " + Math.hypot(3, 4) + " " + Math.sin(Math.PI / 6) + " " + Math.pow(1, Double.NaN));
        System.out.println(new Random(42).nextInt(100) + " " + new Random(7).nextGaussian() + " " + UUID.randomUUID().version());
        System.out.println(new DecimalFormat("#,##0.00").format(12345.678) + " " + LocalDate.of(2024, 2, 29).plusYears(1).getDayOfWeek());
        System.out.println(ZonedDateTime.of(2020, 1, 1, 0, 0, 0, 0, ZoneId.of("Asia/Shanghai")).toInstant() + " " + (LocalDate.now().getYear() > 2000));
        System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest("堆".getBytes("GBK"))));
        System.out.println(System.getenv("NO_SUCH_VARIABLE") + " " + System.console() + " " + Locale.getDefault().getLanguage());

        System.out.println(java.awt.Color.ORANGE.darker() + " " + new java.awt.Rectangle(2, 2).contains(1, 1));

        Logger logger = Logger.getLogger("course");
        logger.setUseParentHandlers(false);
        logger.setFilter(record -> { System.out.println(record.getSourceMethodName() + " " + record.getMessage()); return false; });
        logger.info("logged");

        CountDownLatch ticks = new CountDownLatch(3);
        new Timer(true).schedule(new TimerTask() {
            @Override public void run() { ticks.countDown(); }
        }, 0, 20);
        long start = System.nanoTime();
        ticks.await();
        System.out.println(System.nanoTime() - start > 20_000_000);
        System.exit(3);
    }
}
