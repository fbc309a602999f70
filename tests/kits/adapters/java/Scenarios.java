import static tcpverify.TcpverifyKit.Line.*;
import static tcpverify.TcpverifyKit.numberCards;
import static tcpverify.TcpverifyKit.objectCards;
import static tcpverify.TcpverifyKit.textCards;

import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import tcpverify.TcpverifyKit;
import tcpverify.TcpverifyKit.Bets;
import tcpverify.TcpverifyKit.Round;
import tcpverify.TcpverifyKit.Settlement;

/** The adapters that test_every_kit.py describes, for the Java kit. */
public final class Scenarios {
    private static final String[] SUITS = {"clubs", "diamonds", "hearts", "spades"};

    private enum Kind { MINI_ROYAL }

    private interface Payment extends BiFunction<Bets, Settlement, Settlement> {}

    static final class Card {
        private int rank;
        private final String suit;

        Card(int rank, int suit) {
            this.rank = rank;
            this.suit = SUITS[suit];
        }
    }

    public static void main(String[] args) {
        scenario(args[0]).serve();
    }

    private static TcpverifyKit<?> scenario(String name) {
        switch (name) {
            case "hello":
                return paying().name("Caf\u00e9").version("2").stakes(500, 1_000_000, 1).maxBatch(9)
                        .strength(Scenarios::top);
            case "cards-Td": return texts("Td", "Td", "As", "2c");
            case "cards-10D": return texts("10D", "10D", "AS", "2C");
            case "cards-D10": return texts("D10", "D10", "SA", "C2");
            case "cards-symbols": return texts("10\u2666", "10\u2666", "A\u2660", "2\u2663");
            case "cards-rank-major": return numbers(numberCards("rank_major"), 33, 51, 0);
            case "cards-suit-major": return numbers(numberCards("suit_major"), 21, 51, 0);
            case "cards-ace-first": return numbers(numberCards("suit_major_ace_first"), 22, 39, 1);
            case "cards-spades-first":
                return numbers(numberCards((rank, suit) -> (3 - suit) * 13 + rank - 2), 34, 12, 39);
            case "card-objects": return objects(objectCards(Card::new));
            case "card-reader": return objects(objectCards(Card::new, card -> card.rank + card.suit));
            case "ascending": return texts("Td", "2c", "Td", "As").sortHands("ascending");
            case "descending": return texts("Td", "As", "Td", "2c").sortHands("descending");
            case "strength": return plain().strength(Scenarios::top);
            case "strength-lower":
                return plain().strength(hand -> new int[] {0, -top(hand)}, Arrays::compare).better("lower");
            case "difference": return plain().compare((a, b) -> (top(a) - top(b)) / 8.0);
            case "difference-lower": return plain().compare((a, b) -> top(b) - top(a)).better("lower");
            case "dealer-first": return plain().compare((dealer, player) -> top(player) - top(dealer)).dealerFirst();
            case "result-codes":
                return plain().compare((a, b) -> top(a) > top(b) ? 1 : top(a) < top(b) ? 2 : 0,
                        Map.of(0, "tie", 1, "first", 2, "second"));
            case "beats": return plain().beats((a, b) -> top(a) > top(b));
            case "beats-dealer-first":
                return plain().beats((dealer, player) -> top(player) > top(dealer)).dealerFirst();
            case "categories": return categories();
            case "net":
                return paying(
                        (bets, paid) -> paid.set(ANTE, 110.0).set(PLAY, -110),
                        (bets, paid) -> paid.set(ANTE, 110).set(NET, 7),
                        (bets, paid) -> paid.set(TOTAL, -290),
                        (bets, paid) -> paid.set(BEFORE, 1000).set(AFTER, 710),
                        (bets, paid) -> paid.set(BEFORE, 710).set(AFTER, 430),
                        (bets, paid) -> null,
                        (bets, paid) -> paid.set(TOTAL, Double.NaN),
                        (bets, paid) -> paid.set(AFTER, 5),
                        // A misspelt line does not compile; the slip that Java allows is a line named twice.
                        (bets, paid) -> paid.set(ANTE_BONUS, 5).set(ANTE_BONUS, 0));
            case "returned":
                return paying(
                        (bets, paid) -> paid.set(ANTE, 220).set(PLAY, 110),
                        (bets, paid) -> paid.set(ANTE_BONUS, 5),
                        (bets, paid) -> paid.set(TOTAL, 330),
                        (bets, paid) -> paid.set(NET, 330)).payoutFormat("returned");
            case "profit":
                return paying(
                        (bets, paid) -> paid.set(ANTE, 110).push(PLAY).set(PAIR_PLUS, 0),
                        (bets, paid) -> paid.set(TOTAL, 0)).payoutFormat("profit");
            case "pair-plus-returned":
                return paying((bets, paid) -> paid.set(ANTE, 110).set(PAIR_PLUS, 140))
                        .payoutFormat("returned", PAIR_PLUS);
            case "one-figure":
                return paying((bets, paid) -> paid.set(ANTE, 330).set(PAIR_PLUS, 0)).anteIncludes(PLAY, ANTE_BONUS);
            case "float":
                return paying(
                        (bets, paid) -> paid.set(TOTAL, bets.asDouble(ANTE) * 3 + bets.asDouble(PAIR_PLUS)),
                        (bets, paid) -> paid.set(BEFORE, 1e6).set(AFTER, 1e6 - 1.1 - 1.1 - 0.7),
                        (bets, paid) -> paid.set(TOTAL, bets.asDouble(PAIR_PLUS) * 0.95),
                        (bets, paid) -> paid.set(TOTAL, 1.100001)).minorUnits(100);
            case "decimal":
                return paying(
                        (bets, paid) -> paid.set(TOTAL, bets.asDecimal(ANTE)),
                        (bets, paid) -> paid.set(TOTAL, new BigDecimal("0.1155")),
                        (bets, paid) -> paid.set(TOTAL, new BigDecimal("5.00000000000000000001"))).minorUnits(1000);
            case "stacked-deck":
                return betting().dealOrder("xpdpdpd").dealFrom("back").payoutFormat("returned")
                        .settleDeck((deck, bets, paid) -> paid.set(TOTAL, isStacked(deck) ? 0 : 1));
            case "rounds": return rounds();
            case "sweep": return numberCards("rank_major").wagers(ANTE, PAIR_PLUS).settle(Scenarios::settleByNumber);
            case "bad-habits": return betting().settle(Scenarios::settleRudely);
            case "table": return table().payoutFormat("returned").tableSeats(3);
            case "table-controls": return table().openTable(ShortTable.Full::new);
            case "table-declared":
                return table().openTable(ShortTable.Full::new).tableActions("chip", "deal", "play", "fold", "void");
            case "table-with-deal": return table().tableBets("with_deal");
            case "table-by-chip": return table().tableBets("by_chip");
            case "table-bets-later": return table().tableBets("later");
            case "table-no-fold": return table().tableActions("chip", "deal", "play");
            case "pair": return pair().wagers(ANTE, PAIR_PLUS);
            case "pair-sessions": return pair().wagers(ANTE, PAIR_PLUS).openSession(EchoGame::openSession);
            case "pair-declared": return pair().wagers(ANTE, PAIR_PLUS).strength(Scenarios::top);
            case "pair-and-table": return table().deal((bets, reply) -> false).decide((round, how, reply) -> false);
            case "pair-no-decide": return betting().deal(new EchoGame()::deal);
            case "pair-wrapped": return wrapping();
            case "pair-no-wagers": return pair();
            case "jackpot": return Jackpot.engine().setMeter(Jackpot::setMeter).decides();
            case "jackpot-fixed": return Jackpot.engine();
            case "jackpot-table": return Jackpot.stackingTable();
            case "jackpot-table-with-deal": return Jackpot.stackingTable().tableBets("with_deal");
            case "jackpot-table-undeclared": return Jackpot.table();
            case "jackpot-pair": return Jackpot.pair().stack((hands, dealer, reply) -> Jackpot.keep(hands, dealer));
            case "jackpot-pair-unstacked": return Jackpot.pair();
            case "own-names": return paying((bets, paid) -> paid.set(ANTE, 110)).setMeter(Jackpot::setMeter).decides();
            case "no-functions": return plain();
            case "no-wagers": return plain().settle((player, dealer, bets, paid) -> paid);
            case "same-suits": return objectCards((rank, suit) -> rank + "ccdd".substring(suit, suit + 1));
            default: throw new IllegalArgumentException("no scenario " + name);
        }
    }

    private static TcpverifyKit<List<String>> plain() {
        return textCards("Td");
    }

    private static TcpverifyKit<List<String>> betting() {
        return plain().wagers(ANTE, PAIR_PLUS);
    }

    private static TcpverifyKit<List<Card>> table() {
        return objectCards(Card::new).wagers(ANTE, PAIR_PLUS).minorUnits(100)
                .openTable(ShortTable::new).refusals(IndexOutOfBoundsException.class);
    }

    private static TcpverifyKit<List<String>> pair() {
        EchoGame game = new EchoGame();
        return textCards("10D").minorUnits(100).payoutFormat("returned").refusals(IndexOutOfBoundsException.class)
                .deal(game::deal).decide(game::decide);
    }

    private static TcpverifyKit<?> wrapping() {
        byte[] hole = {'4', 'h'};
        Iterator<List<?>> sent = List.<List<?>>of(
                List.of(ByteBuffer.allocate(2).put(hole), Optional.of(hole), Map.of("hole", "4h")),
                List.of(new ByteArrayInputStream(hole)), List.of(CompletableFuture.completedFuture(hole))).iterator();
        return pair().wagers(ANTE).deal((bets, reply) -> reply.sent(sent.next()) == null);
    }

    private static TcpverifyKit<?> texts(String format, String... expected) {
        return textCards(format).qualifies(List.of(expected)::equals).shuffle(() -> List.of(expected));
    }

    private static TcpverifyKit<?> numbers(TcpverifyKit<int[]> kit, int... expected) {
        return kit.qualifies(hand -> Arrays.equals(hand, expected)).shuffle(() -> expected);
    }

    private static TcpverifyKit<?> objects(TcpverifyKit<List<Card>> kit) {
        var decks = List.of(List.of(new Card(14, 2), new Card(2, 0)), List.of(new Card(15, 0))).iterator();
        return kit.qualifies(hand -> ++hand.get(0).rank == 11).shuffle(decks::next);
    }

    private static int top(List<String> hand) {
        return hand.get(0).charAt(0) - '0';
    }

    private static TcpverifyKit<?> categories() {
        Iterator<Object> labels = Arrays.<Object>asList(
                "Straight Flush", Kind.MINI_ROYAL, 7, null, "trips", "Spade Royal", "THREE_ACES").iterator();
        Map<Object, String> codes = new HashMap<>(Map.of(7, "three_of_a_kind"));
        codes.put(null, "high_card");
        return plain().classify(hand -> labels.next(), codes);
    }

    private static TcpverifyKit<List<String>> paying(Payment... payments) {
        Iterator<Payment> waiting = List.of(payments).iterator();
        return betting().settle((player, dealer, bets, paid) -> waiting.next().apply(bets, paid));
    }

    private static boolean isStacked(List<String> deck) {
        return deck.size() == 52 && Set.copyOf(deck).size() == 52
                && deck.subList(45, 51).equals(List.of("5h", "2c", "4h", "As", "3h", "Td"));
    }

    private static TcpverifyKit<?> rounds() {
        List<String> player = List.of("As", "Td", "2c");
        var rounds = List.of(new Round<>(player, null).folded(true), new Round<>(player, List.of("3h", "4h", "5h")))
                .iterator();
        return betting().payoutFormat("returned").playRound((bets, paid) -> rounds.next().result(paid.set(TOTAL, 0)));
    }

    private static Settlement settleByNumber(int[] p, int[] d, Bets bets, Settlement paid) {
        if (p[0] == 0 && d[2] == 50) throw new IllegalStateException("no");
        paid.set(ANTE, (p[0] + d[0] + 3 * d[1] + 7 * d[2]) % (p[0] == 1 ? 65 : 64));
        for (int[] hand : List.of(p, d)) {
            int first = hand[0];
            hand[0] = hand[2];
            hand[2] = first;
        }
        return paid;
    }

    private static Settlement settleRudely(List<String> player, List<String> dealer, Bets bets, Settlement paid)
            throws Exception {
        System.out.print("{\"id\": 1, \"results\": []}\nunfinished");
        if (System.in.read() != -1) throw new AssertionError("standard input is not empty");
        if (player.get(0).equals("9c")) throw new AssertionError("gone");
        paid.set(TOTAL, bets.asLong(ANTE) + player.size() + dealer.size());
        player.clear();
        dealer.clear();
        return paid;
    }
}
