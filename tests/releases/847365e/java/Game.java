import java.security.SecureRandom;
import java.util.Arrays;

/** A small engine for three-card-stud. Cards are 0 to 51, the four twos first; money is in cents. */
final class Game {
    enum Category {
        HIGH_CARD(0, -1), PAIR(0, 1), FLUSH(0, 3), STRAIGHT(1, 6), THREE_OF_A_KIND(4, 30), STRAIGHT_FLUSH(5, 40);

        final int anteBonus;
        final int pairPlus;

        Category(int anteBonus, int pairPlus) {
            this.anteBonus = anteBonus;
            this.pairPlus = pairPlus;
        }
    }

    /** The net win on each line. */
    static final class Result {
        long ante, play, anteBonus, pairPlus;
    }

    static final class Round {
        int[] player, dealer;
        Result result;
    }

    private static final Category[] CATEGORIES = Category.values();
    private static final int TWO = 0, THREE = 1, QUEEN = 10, ACE = 12;
    private static final int QUEEN_HIGH = score(Category.HIGH_CARD, QUEEN, 0, 0);
    private static final SecureRandom RANDOM = new SecureRandom();

    private static int score(Category category, int first, int second, int third) {
        return category.ordinal() << 12 | first << 8 | second << 4 | third;
    }

    private static int score(int[] hand) {
        int a = hand[0] / 4, b = hand[1] / 4, c = hand[2] / 4;
        int high = Math.max(a, Math.max(b, c)), low = Math.min(a, Math.min(b, c)), middle = a + b + c - high - low;
        if (high == low) return score(Category.THREE_OF_A_KIND, high, 0, 0);
        if (middle == high) return score(Category.PAIR, middle, low, 0);
        if (middle == low) return score(Category.PAIR, middle, high, 0);
        boolean suited = hand[0] % 4 == hand[1] % 4 && hand[1] % 4 == hand[2] % 4;
        boolean aceLow = high == ACE && middle == THREE && low == TWO;
        if (aceLow || high - low == 2) {
            return score(suited ? Category.STRAIGHT_FLUSH : Category.STRAIGHT, aceLow ? THREE : high, 0, 0);
        }
        return score(suited ? Category.FLUSH : Category.HIGH_CARD, high, middle, low);
    }

    static Category classify(int[] hand) {
        return CATEGORIES[score(hand) >> 12];
    }

    static int compare(int[] first, int[] second) {
        return score(first) - score(second);
    }

    static boolean qualifies(int[] dealer) {
        return score(dealer) >= QUEEN_HIGH;
    }

    static Result settle(int[] player, int[] dealer, long ante, long pairPlus, boolean folded) {
        int mine = score(player), theirs = score(dealer);
        Category category = CATEGORIES[mine >> 12];
        Result result = new Result();
        result.pairPlus = pairPlus * category.pairPlus;
        if (folded) {
            result.ante = -ante;
            return result;
        }
        result.anteBonus = ante * category.anteBonus;
        if (theirs < QUEEN_HIGH) result.ante = ante;
        else result.ante = result.play = ante * Integer.compare(mine, theirs);
        return result;
    }

    static int[] shuffle() {
        int[] deck = new int[52];
        Arrays.setAll(deck, card -> card);
        for (int last = deck.length - 1; last > 0; last--) {
            int pick = RANDOM.nextInt(last + 1), card = deck[pick];
            deck[pick] = deck[last];
            deck[last] = card;
        }
        return deck;
    }

    static Round playRound(long ante, long pairPlus, boolean folded) {
        int[] deck = shuffle();
        Round round = new Round();
        round.player = Arrays.copyOfRange(deck, 0, 3);
        round.dealer = Arrays.copyOfRange(deck, 3, 6);
        round.result = settle(round.player, round.dealer, ante, pairPlus, folded);
        return round;
    }
}
