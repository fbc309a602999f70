import static tcpverify.TcpverifyKit.Line.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tcpverify.TcpverifyKit.Amount;
import tcpverify.TcpverifyKit.Bets;
import tcpverify.TcpverifyKit.Reply;

/** The game that test_deal_and_decide.py describes. */
final class EchoGame {
    private static final List<String> PLAYER = List.of("AH", "2C", "10S"), DEALER = List.of("3H", "4H", "5H");

    private int rounds;
    private List<String> heard = new ArrayList<>();

    static Number openSession(Amount wished) {
        long balance = wished.asLong();
        if (balance == 0) throw new IllegalStateException("closed");
        if (balance > 100) throw new IndexOutOfBoundsException("too rich");
        return balance > 1 ? Long.valueOf(balance + 1) : null;
    }

    boolean deal(Bets bets, Reply<List<String>> reply) {
        double ante = bets.asDouble(ANTE);
        if (ante == 7) return false;
        if (ante == 8) throw new IllegalStateException("jammed \ud83d");
        if (ante == 9) return true;
        reply.player(PLAYER).round(++rounds);
        reply.sent(Map.of("bets", List.of(ante, bets.asLong(PAIR_PLUS)), "heard", heard));
        heard = new ArrayList<>();
        if (ante == 0) reply.dealer(DEALER).balance(0).result().set(TOTAL, 3);
        return true;
    }

    boolean decide(Object round, String decision, Reply<List<String>> reply) {
        int number = (Integer) round;
        heard.add(decision + " " + number);
        if (number == 2 && decision.equals("fold")) throw new IndexOutOfBoundsException("not now");
        if (number == 4) throw new IllegalStateException("jammed");
        if (number == 3) reply.balance(2).sent("\udc00 \ud83c\udca1 \\" + "ud800").result().set(TOTAL, 1);
        else if (number == 5) reply.player(PLAYER);
        else reply.dealer(DEALER).balance(0.1 * 3).result().set(ANTE, 2.2);
        return number != 3;
    }
}
