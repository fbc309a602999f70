import static tcpverify.TcpverifyKit.Line.*;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tcpverify.TcpverifyKit.Amount;
import tcpverify.TcpverifyKit.Line;
import tcpverify.TcpverifyKit.LiveTable;
import tcpverify.TcpverifyKit.View;

/** The tables that test_live_tables.py describes. */
class ShortTable implements LiveTable<List<Scenarios.Card>> {
    private double balance;
    private Consumer<View<List<Scenarios.Card>>> shown = view -> view.balance(balance);

    private static final class Note {
        final Scenarios.Card hole = card(3, 2);
    }

    ShortTable(Amount opening) {
        balance = opening.asDouble();
        if (balance == 0) throw new IllegalStateException("closed");
    }

    private static Scenarios.Card card(int rank, int suit) {
        return new Scenarios.Card(rank, suit);
    }

    boolean show(Consumer<View<List<Scenarios.Card>>> next) {
        shown = next;
        return true;
    }

    public void view(View<List<Scenarios.Card>> view) {
        shown.accept(view);
    }

    public boolean chip(int seat, Line wager, Amount amount) {
        if (amount.asDouble() <= 0) return false;
        balance -= amount.asDouble();
        return show(view -> view.balance(balance).bet(seat, wager, amount.asDecimal()));
    }

    public boolean deal() {
        var hand = List.of(card(14, 2), card(2, 0), card(10, 3));
        byte[] raw = "4h".getBytes(StandardCharsets.UTF_8);
        var sent = Map.of("hand", hand, "note", new Note(), "odds", new int[] {5, 1}, "raw", raw);
        return show(view -> view.balance(1).cards(0, hand).sent(sent));
    }

    public boolean play(int seat) {
        if (seat > 0) throw new IndexOutOfBoundsException("not your turn");
        return show(view -> view.balance(0.1 * 3).dealer(List.of(card(3, 2), card(4, 2), card(5, 2)))
                .bet(0, ANTE, 1.1).bet(0, PLAY, 1.1).result(0).set(ANTE, 2.2).set(PLAY, 1.1));
    }

    public boolean fold(int seat) {
        if (seat > 0) throw new IllegalStateException("jammed");
        return show(view -> view.balance(1).result(0).set(TOTAL, -2));
    }

    static final class Full extends ShortTable {
        Full(Amount opening) {
            super(opening);
        }

        private boolean note(String action) {
            return show(view -> view.balance(1).sent(action));
        }

        public boolean undo() {
            return note("undo");
        }

        public boolean clear() {
            return note("clear");
        }

        public boolean repeatBets() {
            return note("repeat_bets");
        }

        public boolean rebetAndDeal() {
            return note("rebet_and_deal");
        }

        public boolean doubleAndDeal() {
            return note("double_and_deal");
        }

        public boolean newBet() {
            return note("new_bet");
        }

        public boolean voidRound() {
            return note("void");
        }
    }
}
