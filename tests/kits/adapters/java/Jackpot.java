import static tcpverify.TcpverifyKit.Line.*;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import tcpverify.TcpverifyKit;
import tcpverify.TcpverifyKit.Amount;
import tcpverify.TcpverifyKit.Bets;
import tcpverify.TcpverifyKit.Line;
import tcpverify.TcpverifyKit.LiveTable;
import tcpverify.TcpverifyKit.Round;
import tcpverify.TcpverifyKit.Settlement;
import tcpverify.TcpverifyKit.View;

/** The game that test_progressive.py describes. */
final class Jackpot implements LiveTable<List<String>> {
    private static BigDecimal meter = BigDecimal.valueOf(7);
    private static List<List<String>> stacked;

    private Line spot;
    private BigDecimal stake;

    private static TcpverifyKit<List<String>> declared() {
        return TcpverifyKit.textCards("10D").wagers(ANTE, PROGRESSIVE).minorUnits(100).payoutFormat("returned")
                .refusals(IndexOutOfBoundsException.class);
    }

    static TcpverifyKit<List<String>> engine() {
        return declared().settle(Jackpot::settle).playRound(Jackpot::playRound);
    }

    static TcpverifyKit<List<String>> table() {
        return declared().openTable(balance -> new Jackpot());
    }

    static TcpverifyKit<List<String>> stackingTable() {
        return table().tableActions("chip", "deal", "play", "fold", "stack");
    }

    static TcpverifyKit<List<String>> pair() {
        return declared().deal((bets, reply) -> {
            reply.player(stacked.get(0)).meter(7.25).sent(stacked);
            return true;
        }).decide((round, decision, reply) -> {
            reply.meter(0).result().set(ENVY, 25).set(METER, 7.25);
            return true;
        });
    }

    static void setMeter(Amount amount) {
        if (amount.asDouble() < 1) throw new IllegalArgumentException("below the seed");
        meter = amount.asDecimal();
    }

    static boolean keep(List<List<String>> hands, List<String> dealer) {
        if (hands.size() > 2) throw new IndexOutOfBoundsException("too many hands");
        stacked = new ArrayList<>(hands);
        return stacked.add(dealer);
    }

    private static Settlement settle(List<String> player, List<String> dealer, Bets bets, Settlement paid) {
        if (player.get(0).equals("AS")) return paid.set(PROGRESSIVE, meter).set(METER, meter);
        if (player.get(0).equals("KS")) return paid.set(TOTAL, 25).set(METER, meter);
        return paid.set(ENVY, dealer.get(0).equals("2C") ? 0.25 : 1);
    }

    private static Round<List<String>> playRound(Bets bets, Settlement paid) {
        meter = meter.add(BigDecimal.ONE);
        var round = new Round<>(List.of("AS", "KS", "QS"), null).result(paid.set(ANTE, 0).set(METER, meter));
        return bets.auto() && bets.asLong(ANTE) < 3 ? round.folded(bets.asLong(ANTE) == 2) : round;
    }

    public void view(View<List<String>> view) {
        view.balance(1).meter(7.25).sent(stacked);
        if (spot != null) view.bet(0, spot, stake).result(0).set(ENVY, 25).set(METER, 7);
    }

    public boolean stack(List<List<String>> hands, List<String> dealer) {
        return keep(hands, dealer);
    }

    public boolean chip(int seat, Line wager, Amount amount) {
        spot = wager;
        stake = amount.asDecimal();
        return true;
    }

    public boolean deal() {
        return true;
    }

    public boolean play(int seat) {
        return true;
    }

    public boolean fold(int seat) {
        return true;
    }
}
