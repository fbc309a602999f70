// Answers the requests that tests/generators/dealers.py describes.
import java.security.SecureRandom;
import java.util.*;
import java.util.function.IntUnaryOperator;

public class Dealer {
    static String generator, source;
    static Random random;

    static void seed() {
        if (generator.equals("SecureRandom")) random = new SecureRandom();
        else if (source.equals("none")) random = new Random();
        else random = new Random(source.equals("milliseconds") ? System.currentTimeMillis() : Long.parseLong(source));
    }

    static int below(String scaling, int bound) {
        switch (scaling) {
            case "nextInt": return random.nextInt(bound);
            case "range": return random.ints(1, 0, bound).sum(); // as nextInt(0, bound), which Java 8 lacks
            case "nextDouble": return (int) (random.nextDouble() * bound);
            case "nextFloat": return (int) (random.nextFloat() * bound);
            case "Math.random": return (int) (Math.random() * bound);
            case "abs": return Math.abs(random.nextInt()) % bound;
            default: throw new IllegalArgumentException(scaling);
        }
    }

    static void shuffle(List<Integer> deck, String loop, IntUnaryOperator below) {
        switch (loop) {
            case "Collections.shuffle": Collections.shuffle(deck, random); break;
            case "Collections.shuffle-alone": Collections.shuffle(deck); break;
            case "down": for (int i = 51; i > 0; i--) Collections.swap(deck, i, below.applyAsInt(i + 1)); break;
            case "up": for (int i = 0; i < 52; i++) Collections.swap(deck, i, i + below.applyAsInt(52 - i)); break;
            case "remove":
                List<Integer> left = new ArrayList<>(deck);
                for (int i = 0; i < 52; i++) deck.set(i, left.remove(below.applyAsInt(left.size())));
                break;
            default: throw new IllegalArgumentException(loop);
        }
    }

    public static void main(String[] arguments) {
        List<Integer> deck = new ArrayList<>();
        for (int card = 0; card < 52; card++) deck.add(card);
        for (Scanner in = new Scanner(System.in); in.hasNextLine(); ) {
            String[] words = in.nextLine().split(" ");
            StringBuilder answer = new StringBuilder();
            if (words[0].equals("seed")) {
                generator = words[1];
                source = words[2];
                seed();
                Collections.sort(deck);
            } else for (int left = Integer.parseInt(words[1]); left > 0; left--) {
                if (words[0].equals("outputs")) {
                    answer.append(Integer.toUnsignedLong(random.nextInt())).append(' ');
                    continue;
                }
                if (words[4].equals("reseeded")) seed();
                if (!words[4].equals("kept")) Collections.sort(deck);
                shuffle(deck, words[2], bound -> below(words[3], bound));
                for (int card : deck) answer.append(card).append(' ');
            }
            System.out.println(answer);
        }
    }
}
