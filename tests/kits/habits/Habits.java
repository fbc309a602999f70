import static tcpverify.TcpverifyKit.Line.*;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import tcpverify.TcpverifyKit;
import tcpverify.TcpverifyKit.Bets;
import tcpverify.TcpverifyKit.Settlement;

/** An engine whose habit is chosen by the Ante's stake; test_sweeps.py lists them. */
public final class Habits {
    private static final Map<int[], Long> CACHE = new IdentityHashMap<>();
    private static List<int[]> kept = List.of();

    private static final class Unreadable extends RuntimeException {
        @Override
        public String getMessage() {
            throw new IllegalStateException();
        }
    }

    private static long worth(int[] player, int[] dealer, Bets bets) {
        return (player[0] + 2 * player[1] + dealer[0] + dealer[2] / 8 + bets.asLong(PAIR_PLUS)) % 5;
    }

    private static void reverse(int[] hand) {
        int first = hand[0];
        hand[0] = hand[2];
        hand[2] = first;
    }

    private static Settlement settle(int[] player, int[] dealer, Bets bets, Settlement paid) {
        long habit = bets.asLong(ANTE), won = worth(player, dealer, bets);
        boolean rare = Arrays.equals(dealer, new int[] {30, 40, 45}) || Arrays.equals(dealer, new int[] {31, 41, 46});
        if (habit == 2) {
            Arrays.sort(player);
            reverse(dealer);
        }
        if (habit == 3) {
            reverse(player);
            reverse(player);
        }
        if (habit == 4 && rare) reverse(player);
        if (habit == 5) {
            for (int[] hand : kept) hand[0]++;
            won = worth(player, dealer, bets);
            kept = List.of(player, dealer);
        }
        if (habit == 6) {
            for (int[] hand : List.of(player, dealer)) won = CACHE.merge(hand, won, (earlier, now) -> earlier);
        }
        if (habit >= 10 && rare) {
            if (habit == 13) throw new IllegalStateException("a \ud800 b " + "\ud83c\udca1".repeat(600));
            if (habit == 14) throw new Unreadable();
            paid.set(habit == 10 ? PLAY : habit == 11 ? PRIME : AFTER, 9);
        }
        return paid.set(ANTE, won);
    }

    public static void main(String[] args) {
        TcpverifyKit.numberCards("rank_major").name("a \udc00 b").wagers(ANTE, PAIR_PLUS).settle(Habits::settle).serve();
    }
}
