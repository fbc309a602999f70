package tcpverify;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import java.util.stream.Collectors;

/**
 * The tcpverify kit for Java 11 and later: puts an adapter on the audit's protocol.
 *
 * <pre>
 * TcpverifyKit.textCards("10D").name("Acme Stud").strength(Acme::score).shuffle(Acme::newDeck).serve();
 * </pre>
 *
 * Start from one of the card forms, add the functions that the engine has, and end with serve().
 * From the first of those calls on, System.out goes to standard error and System.in is empty.
 * The kit translates and holds no rule of the game. It is one file so that it can be copied.
 *
 * @param <H> how the engine holds cards, in a hand or a deck
 */
public final class TcpverifyKit<H> {
    private static final String RANKS = "23456789TJQKA";
    private static final String SUITS = "cdhs";
    private static final int DECK = 52;
    private static final int DEALER_HANDS = 18_424;
    private static final int MOST_OUTCOMES = 64; // what a sweep's index can name
    private static final List<String> CATEGORIES = List.of("high_card", "pair", "flush", "straight",
            "three_of_a_kind", "straight_flush", "mini_royal", "spade_royal", "three_aces");
    private static final List<String> WINNERS = List.of("second", "tie", "first");
    private static final Set<Line> PAY_LINES = EnumSet.complementOf(EnumSet.range(Line.TOTAL, Line.METER));
    private static final Set<Line> WAGERS = PAY_LINES.stream()
            .filter(line -> line != Line.PLAY && line != Line.ANTE_BONUS)
            .collect(Collectors.toCollection(() -> EnumSet.noneOf(Line.class)));
    private static final List<String> ACTIONS = List.of("chip", "undo", "clear", "deal", "play", "fold",
            "repeat_bets", "rebet_and_deal", "double_and_deal", "new_bet", "void", "stack");
    private static final List<String> CHIPLESS_ACTIONS = List.of("deal", "play", "fold");
    private static final long TRIAL_BALANCE = 100_000; // of a table that is opened only to see which methods it has
    private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");
    private static final InputStream REQUESTS = System.in;

    static {
        System.out.flush();
        System.setOut(System.err);
        System.setIn(InputStream.nullInputStream());
    }

    /**
     * What a settlement can give: the pay lines or one TOTAL; the wallet as NET or BEFORE and AFTER; and, with no
     * stake behind them, the ENVY won on other seats' hands and the METER at which the hand was paid.
     */
    public enum Line {
        ANTE, PLAY, ANTE_BONUS, PAIR_PLUS, SIX_CARD_BONUS, PRIME, PROGRESSIVE, // a wager needs only its name here
        TOTAL, NET, BEFORE, AFTER, ENVY, METER;

        private static final int COUNT = values().length, TOTAL_PLACE = TOTAL.ordinal();

        private final String key = name().toLowerCase(Locale.ROOT);

        /** The same as ordinal(), but the JIT can reduce this to a constant. */
        private int place() {
            return this == ANTE ? 0 : this == PLAY ? 1 : this == ANTE_BONUS ? 2 : this == PAIR_PLUS ? 3
                    : this == TOTAL ? TOTAL_PLACE : ordinal();
        }

        private int bit() {
            return 1 << place();
        }
    }

    public interface OfHand<H, R> {
        R call(H hand) throws Exception;
    }

    public interface OfHands<H, R> {
        R call(H first, H second) throws Exception;
    }

    /** Fills in paid, which starts empty, and returns it. */
    public interface Settle<H> {
        Settlement call(H player, H dealer, Bets bets, Settlement paid) throws Exception;
    }

    public interface SettleDeck<H> {
        Settlement call(H deck, Bets bets, Settlement paid) throws Exception;
    }

    public interface SetMeter {
        void call(Amount meter) throws Exception;
    }

    public interface PlayRound<H> {
        Round<H> call(Bets bets, Settlement paid) throws Exception;
    }

    public interface OpenTable<H> {
        LiveTable<H> call(Amount balance) throws Exception;
    }

    /** Fills in reply, which starts empty, with what the game said. Gives false if the game refused. */
    public interface Deal<H> {
        boolean call(Bets bets, Reply<H> reply) throws Exception;
    }

    /** The same for a decision, "play" or "fold", on the round whose handle deal gave. */
    public interface Decide<H> {
        boolean call(Object round, String decision, Reply<H> reply) throws Exception;
    }

    /** The same for a test hook: the next deal gives these hands to the player and the dealer. */
    public interface StackHands<H> {
        boolean call(List<H> hands, H dealer, Reply<H> reply) throws Exception;
    }

    /** Gives the balance, or null if the game did not say. */
    public interface OpenSession {
        Number call(Amount balance) throws Exception;
    }

    /** One session at the engine's table. An action gives false if it is refused. Seats count from 0. */
    public interface LiveTable<H> {
        /** Fills in view, which starts empty, with the table as it stands. */
        void view(View<H> view) throws Exception;

        boolean chip(int seat, Line wager, Amount amount) throws Exception;

        boolean deal() throws Exception;

        boolean play(int seat) throws Exception;

        boolean fold(int seat) throws Exception;

        default boolean undo() throws Exception {
            throw lacking("undo");
        }

        default boolean clear() throws Exception {
            throw lacking("clear");
        }

        default boolean repeatBets() throws Exception {
            throw lacking("repeatBets");
        }

        default boolean rebetAndDeal() throws Exception {
            throw lacking("rebetAndDeal");
        }

        default boolean doubleAndDeal() throws Exception {
            throw lacking("doubleAndDeal");
        }

        default boolean newBet() throws Exception {
            throw lacking("newBet");
        }

        /** The action "void". */
        default boolean voidRound() throws Exception {
            throw lacking("voidRound");
        }

        /** A test hook, offered if tableActions lists it: the next deal gives these hands to the seats with a bet. */
        default boolean stack(List<H> hands, H dealer) throws Exception {
            throw lacking("stack");
        }

        private Refusal lacking(String method) {
            return new Refusal("the table that openTable gave has no method " + method);
        }
    }

    /** Ranks run from 2 to 14, the ace; suits from 0 to 3: clubs, diamonds, hearts, spades. */
    public interface MakeCard<C> {
        C call(int rank, int suit);
    }

    private final Cards<H> cards;
    private final Set<Line> wagers = EnumSet.noneOf(Line.class);
    private final Map<Line, String> payouts = new HashMap<>();
    private String name = "Java engine";
    private String version = "unknown";
    private String stakes = "";
    private String shape = "";
    private int maxBatch;
    private String dealOrder = "pppddd";
    private long minorUnits = 1;
    private int sortSign;
    private int betterSign = 1;
    private boolean dealerFirst;
    private boolean fromBack;
    private OfHand<H, String> classify;
    private OfHands<int[], Integer> compare;
    private OfHand<H, Boolean> qualifies;
    private Settle<H> settle;
    private SettleDeck<H> settleDeck;
    private SetMeter setMeter;
    private Callable<? extends H> shuffle;
    private PlayRound<H> playRound;
    private boolean decides;
    private OpenTable<H> openTable;
    private int tableSeats = 1;
    private String tableBets = "by_chip";
    private List<String> tableActions;
    private final List<Class<?>> refusals = new ArrayList<>();
    private LiveTable<H> session;
    private Deal<H> deal;
    private Decide<H> decide;
    private OpenSession openSession;
    private StackHands<H> stack;
    private List<Dealt> dealt; // the session's last two rounds, the latest first

    private TcpverifyKit(Cards<H> cards) {
        this.cards = cards;
    }

    // Cards

    /** Cards are text. The format is the ten of diamonds as the engine writes it: "Td", "10D", "D10". */
    public static TcpverifyKit<List<String>> textCards(String format) {
        for (String ten : List.of("T", "t", "10")) {
            for (String suits : List.of(SUITS, "CDHS", "\u2663\u2666\u2665\u2660")) {
                boolean rankFirst = format.equals(ten + suits.charAt(1));
                if (rankFirst || format.equals(suits.charAt(1) + ten)) {
                    String ranks = ten.equals("t") ? RANKS.toLowerCase(Locale.ROOT) : RANKS;
                    String[] texts = new String[DECK];
                    Arrays.setAll(texts, card -> {
                        String rank = card / 4 == 8 ? ten : String.valueOf(ranks.charAt(card / 4));
                        return rankFirst ? rank + suits.charAt(card % 4) : suits.charAt(card % 4) + rank;
                    });
                    return objectCards((rank, suit) -> texts[(rank - 2) * 4 + suit]);
                }
            }
        }
        throw unusable("textCards is '" + format + "'; write the ten of diamonds as the engine does: Td, 10D, D10");
    }

    /** Cards are 0 to 51, laid out as "rank_major", "suit_major" or "suit_major_ace_first". */
    public static TcpverifyKit<int[]> numberCards(String layout) {
        oneOf("numberCards", layout, List.of("rank_major", "suit_major", "suit_major_ace_first"));
        if (layout.equals("rank_major")) return numberCards((rank, suit) -> (rank - 2) * 4 + suit);
        int lowest = layout.equals("suit_major") ? 2 : 1;
        return numberCards((rank, suit) -> suit * 13 + (rank - lowest) % 13);
    }

    /** Cards are any other numbers, made from a rank and a suit as in {@link MakeCard}. */
    public static TcpverifyKit<int[]> numberCards(IntBinaryOperator make) {
        return new TcpverifyKit<>(new NumberCards(make));
    }

    /** Cards are objects. Those that the engine deals are recognised by equals, or else by their fields. */
    public static <C> TcpverifyKit<List<C>> objectCards(MakeCard<C> make) {
        return objectCards(make, card -> card);
    }

    /** The same, for cards that are recognised by what identify gives: Card::toString, say. */
    public static <C> TcpverifyKit<List<C>> objectCards(MakeCard<C> make, Function<? super C, ?> identify) {
        return new TcpverifyKit<>(new ObjectCards<>(make, identify));
    }

    /** "ascending" or "descending", aces high, for an engine that needs sorted hands. */
    public TcpverifyKit<H> sortHands(String order) {
        sortSign = oneOf("sortHands", order, List.of("ascending", "descending")).equals("ascending") ? 1 : -1;
        return this;
    }

    /** Who gets each card of a stacked deck: p for the player, d for the dealer, x for a burnt card. */
    public TcpverifyKit<H> dealOrder(String order) {
        if (!order.matches("[pdx]{6,52}") || !order.replaceAll("[dx]", "").equals("ppp")
                || !order.replaceAll("[px]", "").equals("ddd")) {
            throw unusable("dealOrder needs three 'p' and three 'd', and an 'x' for each burnt card");
        }
        dealOrder = order;
        return this;
    }

    /** "front", or "back" if the engine deals from the end of a deck. Applies to shuffle too. */
    public TcpverifyKit<H> dealFrom(String end) {
        fromBack = oneOf("dealFrom", end, List.of("front", "back")).equals("back");
        return this;
    }

    // Declarations

    public TcpverifyKit<H> name(String text) {
        name = text;
        return this;
    }

    public TcpverifyKit<H> version(String text) {
        version = text;
        return this;
    }

    /** The bets that the engine takes; needed to settle or play rounds. */
    public TcpverifyKit<H> wagers(Line... taken) {
        for (Line wager : taken) wagers.add(oneOf("a wager", wager, WAGERS));
        return this;
    }

    /** The engine's limits, in minor units. */
    public TcpverifyKit<H> stakes(long min, long max, long step) {
        if (min < 1 || max < min || step < 1) throw unusable("stakes needs 1 <= min <= max, and a step of 1 or more");
        stakes = ",\"stakes\":{\"min\":" + min + ",\"max\":" + max + ",\"step\":" + step + "}";
        return this;
    }

    /** The most cases that the audit may put in one request. */
    public TcpverifyKit<H> maxBatch(int cases) {
        if (cases < 1) throw unusable("maxBatch must be 1 or more");
        maxBatch = cases;
        return this;
    }

    /** The minor units in one of the engine's: 100 if it writes 550 cents as 5.50. By default 1. */
    public TcpverifyKit<H> minorUnits(long units) {
        if (units < 1) throw unusable("minorUnits must be 1 or more");
        minorUnits = units;
        return this;
    }

    /** "net", "returned" or "profit", for the lines named or else for all. Never applies to the wallet. */
    public TcpverifyKit<H> payoutFormat(String format, Line... lines) {
        oneOf("payoutFormat", format, List.of("net", "returned", "profit"));
        for (Line line : lines.length == 0 ? PAY_LINES : Arrays.asList(lines)) {
            payouts.put(oneOf("a line in payoutFormat", line, PAY_LINES), format);
        }
        return this;
    }

    /** The lines, of PLAY and ANTE_BONUS, whose amounts the engine gives within that of the Ante. */
    public TcpverifyKit<H> anteIncludes(Line... lines) {
        StringJoiner json = new StringJoiner(",", "\"ante_includes\":[", "]");
        for (Line line : lines) {
            oneOf("a line in anteIncludes", line, EnumSet.of(Line.PLAY, Line.ANTE_BONUS));
            json.add(line == Line.PLAY ? "\"play\"" : "\"ante_bonus\"");
        }
        shape = json.toString();
        return this;
    }

    /** "higher", or "lower" if the better hand has the lower strength or a negative difference. */
    public TcpverifyKit<H> better(String which) {
        betterSign = oneOf("better", which, List.of("higher", "lower")).equals("higher") ? 1 : -1;
        return this;
    }

    /** compare and beats are called as (dealer, player). Their answer is still read from the player's side. */
    public TcpverifyKit<H> dealerFirst() {
        dealerFirst = true;
        return this;
    }

    /** The engine has a strategy of its own, which playRound lets it follow when bets.auto() is true. */
    public TcpverifyKit<H> decides() {
        decides = true;
        return this;
    }

    // Functions

    /** Text or an enum constant that names a category is understood whatever its case or separators. */
    public TcpverifyKit<H> classify(OfHand<H, ?> function) {
        return classify(function::call, Map.<Object, String>of());
    }

    /** The same, with a map from the engine's other labels to categories. */
    public <R> TcpverifyKit<H> classify(OfHand<H, R> function, Map<R, String> categoryCodes) {
        Map<R, String> codes = new HashMap<>(categoryCodes);
        codes.values().forEach(category -> oneOf("a category code's meaning", category, CATEGORIES));
        classify = hand -> codes.computeIfAbsent(function.call(hand), TcpverifyKit::category);
        return this;
    }

    /** A signed difference, positive when the first hand is better. */
    public TcpverifyKit<H> compare(OfHands<H, ? extends Number> function) {
        return comparing((first, second) -> betterSign * order(ask(function, first, second).doubleValue(), 0));
    }

    /** Result codes, each mapped to "first", "tie" or "second". */
    public <R> TcpverifyKit<H> compare(OfHands<H, R> function, Map<R, String> resultCodes) {
        Map<R, String> codes = new HashMap<>(resultCodes);
        codes.values().forEach(winner -> oneOf("a result code's meaning", winner, WINNERS));
        return comparing((first, second) -> {
            R code = ask(function, first, second);
            if (!codes.containsKey(code)) throw new IllegalStateException(code + " is not in the result codes");
            return WINNERS.indexOf(codes.get(code)) - 1;
        });
    }

    /** True when the first hand wins. It is asked both ways, and equal answers are a tie. */
    public TcpverifyKit<H> beats(OfHands<H, Boolean> function) {
        return comparing((first, second) ->
                Boolean.compare(ask(function, first, second), ask(function, second, first)));
    }

    /** A score: a number, or anything Comparable. */
    public <S extends Comparable<? super S>> TcpverifyKit<H> strength(OfHand<H, S> function) {
        return strength(function, (first, second) -> first instanceof Double || first instanceof Float
                ? order(((Number) first).doubleValue(), ((Number) second).doubleValue())
                : first.compareTo(second));
    }

    /** A score with an order of its own, such as an int[] under Arrays::compare. */
    public <S> TcpverifyKit<H> strength(OfHand<H, S> function, Comparator<? super S> order) {
        return comparing((first, second) ->
                betterSign * Integer.signum(order.compare(function.call(hand(first)), function.call(hand(second)))));
    }

    public TcpverifyKit<H> qualifies(OfHand<H, Boolean> function) {
        qualifies = function;
        return this;
    }

    public TcpverifyKit<H> settle(Settle<H> function) {
        settle = function;
        return this;
    }

    /** For an engine that takes a stacked deck: it gets all 52 cards, arranged to deal the case. */
    public TcpverifyKit<H> settleDeck(SettleDeck<H> function) {
        settleDeck = function;
        return this;
    }

    /** Sets the progressive's jackpot, at which every hand is settled until the next call. */
    public TcpverifyKit<H> setMeter(SetMeter function) {
        setMeter = function;
        return this;
    }

    /** A fresh deck, or just the cards dealt from one (six or more). */
    public TcpverifyKit<H> shuffle(Callable<? extends H> function) {
        shuffle = function;
        return this;
    }

    /** A round that the engine deals for itself. */
    public TcpverifyKit<H> playRound(PlayRound<H> function) {
        playRound = function;
        return this;
    }

    /** A new session at the engine's table, with this balance in the wallet. */
    public TcpverifyKit<H> openTable(OpenTable<H> function) {
        openTable = function;
        return this;
    }

    /** For a game that takes its bets and deals in one call. Needs decide too. */
    public TcpverifyKit<H> deal(Deal<H> function) {
        deal = function;
        return this;
    }

    public TcpverifyKit<H> decide(Decide<H> function) {
        decide = function;
        return this;
    }

    /** Optional beside deal and decide: starts a session or refills the wallet. The balance is only a wish. */
    public TcpverifyKit<H> openSession(OpenSession function) {
        openSession = function;
        return this;
    }

    /** Optional beside deal and decide: chooses the cards of the next deal. */
    public TcpverifyKit<H> stack(StackHands<H> function) {
        stack = function;
        return this;
    }

    /** How many hands the table deals at once. By default 1. */
    public TcpverifyKit<H> tableSeats(int seats) {
        if (seats < 1) throw unusable("tableSeats must be 1 or more");
        tableSeats = seats;
        return this;
    }

    /** "with_deal" if the game takes all its bets with the deal, and chip only collects them. By default "by_chip". */
    public TcpverifyKit<H> tableBets(String when) {
        tableBets = oneOf("tableBets", when, List.of("by_chip", "with_deal"));
        return this;
    }

    /** The actions offered, spelt as in the protocol. By default, those whose methods the table has, bar "stack". */
    public TcpverifyKit<H> tableActions(String... actions) {
        for (String action : actions) oneOf("an action in tableActions", action, ACTIONS);
        tableActions = List.of(actions);
        if (!tableActions.containsAll(List.of("chip", "deal", "play", "fold"))) {
            throw unusable("a table needs chip, deal, play and fold; this one has only " + tableActions);
        }
        return this;
    }

    /** The exceptions by which the table refuses an action. Any other is an error. */
    @SafeVarargs
    public final TcpverifyKit<H> refusals(Class<? extends Exception>... kinds) {
        for (Class<?> kind : kinds) refusals.add(kind);
        return this;
    }

    /** Answers the audit on standard input and output, and exits when the input ends. */
    public void serve() {
        if (stack != null && openTable != null) throw unusable("with openTable, stack is a method of the table");
        if (deal != null || decide != null || openSession != null || stack != null) {
            if (deal == null || decide == null) throw unusable("a table with no chips needs both deal and decide");
            if (openTable != null) throw unusable("give openTable, or deal and decide, but not both");
            tableSeats = 1;
            tableActions = new ArrayList<>(CHIPLESS_ACTIONS);
            if (stack != null) tableActions.add("stack");
            tableBets = "with_deal";
        }
        if (ops().isEmpty()) {
            throw unusable("it has none of classify, compare, beats, strength, qualifies, settle, settleDeck, "
                    + "shuffle, playRound and openTable, nor both deal and decide");
        }
        if (wagers.isEmpty() && (ops().contains("settle") || playRound != null || ops().contains("table"))) {
            throw unusable("declare the bets that the engine takes: wagers(Line.ANTE, Line.PAIR_PLUS)");
        }
        if (openTable != null && tableActions == null) tableActions = actionsFound();
        BufferedReader requests = new BufferedReader(new InputStreamReader(REQUESTS, StandardCharsets.UTF_8));
        OutputStream replies = new FileOutputStream(FileDescriptor.out);
        try {
            for (String line; (line = requests.readLine()) != null; ) {
                // Java cannot redirect native code or child processes, so end any line that they left open.
                if (!line.isBlank()) replies.write(("\n" + reply(line) + "\n").getBytes(StandardCharsets.ISO_8859_1));
            }
        } catch (IOException auditGone) {
            System.exit(1);
        }
        System.exit(0); // the engine may have left threads running
    }

    /** The stakes of one case, in the engine's units; 0 for a wager that is not placed. */
    public static final class Bets {
        private static final long NOT_WHOLE = Long.MIN_VALUE;

        private final long[] minor = new long[Line.COUNT];
        private final long[] whole = new long[minor.length];
        private final BigDecimal[] decimals = new BigDecimal[minor.length];
        private final long minorUnits;
        private final boolean folded;
        private final boolean auto;

        private Bets(Map<Line, Long> stakes, boolean folded, boolean auto, long minorUnits) {
            this.minorUnits = minorUnits;
            this.folded = folded;
            this.auto = auto;
            for (Line line : Line.values()) {
                long stake = stakes.getOrDefault(line == Line.PLAY && !folded ? Line.ANTE : line, 0L);
                minor[line.place()] = stake;
                whole[line.place()] = stake % minorUnits == 0 ? stake / minorUnits : NOT_WHOLE;
                decimals[line.place()] = new Amount(stake, minorUnits).asDecimal();
            }
        }

        public long asLong(Line wager) {
            long stake = whole[wager.place()];
            if (stake == NOT_WHOLE) throw new Refusal("a stake is not whole; declare stakes in steps of minorUnits");
            return stake;
        }

        public double asDouble(Line wager) {
            return (double) minor[wager.place()] / minorUnits;
        }

        public BigDecimal asDecimal(Line wager) {
            return decimals[wager.place()];
        }

        /** False when the player plays, or has no Ante. */
        public boolean folded() {
            return folded;
        }

        /** True when the engine is to decide by its own strategy. The Round must then say whether it folded. */
        public boolean auto() {
            return auto;
        }
    }

    /** What the engine paid, in its own units and payout format. Once one line is set, a missing one is 0. */
    public static final class Settlement {
        private static final int SLOTS = 1024; // slot() gives ten bits

        private final long minorUnits;
        // In minor units. The usual amounts are fields, so that the JIT can keep them in registers.
        private long ante, play, anteBonus, pairPlus, total, net, before, after;
        private final long[] others = new long[Line.COUNT]; // by place; those not in othersGiven are left over
        private int othersGiven;
        private BigDecimal[] unusual; // amounts that no long can hold
        private int given;
        private int pushed;

        private Settlement(long minorUnits) {
            this.minorUnits = minorUnits;
        }

        public Settlement set(Line line, long amount) {
            if (minorUnits == 1) return setMinor(line, amount);
            boolean fits = Math.multiplyHigh(amount, minorUnits) == (amount * minorUnits) >> 63;
            return fits ? setMinor(line, amount * minorUnits) : set(line, BigDecimal.valueOf(amount));
        }

        public Settlement set(Line line, double amount) {
            double scaled = amount * minorUnits;
            // 0.1 * 3 misses 0.3 in its last bits. That much is forgiven, and no more.
            double noise = Math.min(Math.max(1e-6, Math.abs(scaled) * 0x1p-49), 1e-3);
            if (Math.abs(scaled) < 0x1p53 && Math.abs(scaled - Math.rint(scaled)) <= noise) {
                return setMinor(line, (long) Math.rint(scaled));
            }
            if (!Double.isFinite(amount)) throw new ArithmeticException(amount + " is not an amount of money");
            return set(line, BigDecimal.valueOf(amount));
        }

        public Settlement set(Line line, BigDecimal amount) {
            BigDecimal exact = amount.multiply(BigDecimal.valueOf(minorUnits));
            try {
                return setMinor(line, exact.longValueExact());
            } catch (ArithmeticException fractionOrHuge) {
                setMinor(line, 0);
                if (unusual == null) unusual = new BigDecimal[Line.COUNT];
                unusual[line.place()] = exact;
                return this;
            }
        }

        /** The stake came back and won nothing, which the "profit" format has no number for. */
        public Settlement push(Line line) {
            setMinor(line, 0);
            pushed |= line.bit();
            return this;
        }

        private Settlement setMinor(Line line, long amount) {
            if (has(line)) throw new Refusal(line.key + " is set twice in one settlement");
            if (line == Line.ANTE) ante = amount;
            else if (line == Line.PLAY) play = amount;
            else if (line == Line.ANTE_BONUS) anteBonus = amount;
            else if (line == Line.PAIR_PLUS) pairPlus = amount;
            else if (line == Line.TOTAL) total = amount;
            else if (line == Line.NET) net = amount;
            else if (line == Line.BEFORE) before = amount;
            else if (line == Line.AFTER) after = amount;
            else {
                others[line.place()] = amount;
                othersGiven |= line.bit();
            }
            given |= line.bit();
            return this;
        }

        private boolean has(Line line) {
            return (given & line.bit()) != 0;
        }

        private long minor(Line line) {
            switch (line) {
                case ANTE: return ante;
                case PLAY: return play;
                case ANTE_BONUS: return anteBonus;
                case PAIR_PLUS: return pairPlus;
                case TOTAL: return total;
                case NET: return net;
                case BEFORE: return before;
                case AFTER: return after;
                default: return has(line) ? others[line.place()] : 0;
            }
        }

        private BigDecimal amount(Line line) {
            boolean usual = unusual == null || unusual[line.place()] == null;
            return usual ? BigDecimal.valueOf(minor(line)) : unusual[line.place()];
        }

        private Settlement cleared() {
            if (unusual != null) unusual = null;
            ante = play = anteBonus = pairPlus = total = net = before = after = 0;
            given = othersGiven = pushed = 0;
            return this;
        }

        /** A running balance differs at every deal, so only its change tells settlements apart. */
        private long walletChange() {
            return net + after - before;
        }

        private int slot() {
            long mix = ante + 4 * play + 16 * anteBonus + 64 * pairPlus + total + walletChange();
            for (int left = othersGiven; left != 0; left &= left - 1) {
                mix = 31 * mix + others[Integer.numberOfTrailingZeros(left)];
            }
            return (int) (mix * 0x9E3779B97F4A7C15L >>> 54);
        }

        private boolean same(Settlement other) {
            return ((ante ^ other.ante) | (play ^ other.play) | (anteBonus ^ other.anteBonus)
                    | (pairPlus ^ other.pairPlus) | (total ^ other.total) | (walletChange() ^ other.walletChange())
                    | (given ^ other.given) | (pushed ^ other.pushed)) == 0 && (othersGiven == 0 || sameOthers(other));
        }

        private boolean sameOthers(Settlement other) {
            for (int left = othersGiven; left != 0; left &= left - 1) {
                int place = Integer.numberOfTrailingZeros(left);
                if (others[place] != other.others[place]) return false;
            }
            return true;
        }

        private Settlement copy() {
            Settlement copy = new Settlement(minorUnits);
            for (Line line : Line.values()) {
                if (has(line)) copy.setMinor(line, minor(line));
            }
            copy.pushed = pushed;
            return copy;
        }
    }

    /** The hands that the engine dealt. The dealer's may be null after a fold or with no Ante. */
    public static final class Round<H> {
        private final H player;
        private final H dealer;
        private Settlement result;
        private Boolean folded;

        public Round(H player, H dealer) {
            this.player = player;
            this.dealer = dealer;
        }

        public Round<H> result(Settlement paid) {
            result = paid;
            return this;
        }

        /** The decision taken, for an engine that decides for itself. */
        public Round<H> folded(boolean taken) {
            folded = taken;
            return this;
        }
    }

    /** A chip, a meter or an opening balance, in the engine's units. A chip may be 0 or negative. */
    public static final class Amount {
        private final long minor;
        private final long minorUnits;

        private Amount(long minor, long minorUnits) {
            this.minor = minor;
            this.minorUnits = minorUnits;
        }

        public long asLong() {
            if (minor % minorUnits == 0) return minor / minorUnits;
            throw new Refusal("an amount is not whole; declare stakes in steps of minorUnits");
        }

        public double asDouble() {
            return (double) minor / minorUnits;
        }

        public BigDecimal asDecimal() {
            if (minorUnits == 1) return BigDecimal.valueOf(minor);
            BigDecimal units = BigDecimal.valueOf(minorUnits);
            BigDecimal decimal = BigDecimal.valueOf(minor).divide(units, MathContext.DECIMAL128);
            // 5.50 and not 5.5: an engine may round to the scale that it is given.
            return decimal.setScale(Math.max(decimal.scale(), units.precision() - 1));
        }
    }

    /** A live table as it stands, in the engine's cards and units. Only the balance is needed; a hand may be null. */
    public static final class View<H> {
        private final TreeMap<Integer, Seat<H>> seats = new TreeMap<>();
        private final long minorUnits;
        private BigDecimal balance;
        private BigDecimal meter;
        private H dealer;
        private Object sent;

        private View(long minorUnits) {
            this.minorUnits = minorUnits;
        }

        public View<H> balance(Number amount) {
            balance = minor(amount);
            return this;
        }

        /** The progressive's jackpot, as the table shows it; null if it does not. */
        public View<H> meter(Number amount) {
            meter = amount == null ? null : minor(amount);
            return this;
        }

        /** The stake on one spot: a wager, or PLAY. */
        public View<H> bet(int seat, Line spot, Number stake) {
            if (spot != Line.PLAY && !WAGERS.contains(spot)) throw new Refusal(spot + " is not a spot to bet on");
            seat(seat).bets.put(spot, minor(stake));
            return this;
        }

        public View<H> cards(int seat, H hand) {
            seat(seat).cards = hand;
            return this;
        }

        /** The seat's settlement, to fill in once the round has ended. */
        public Settlement result(int seat) {
            if (seat(seat).result == null) seat(seat).result = new Settlement(minorUnits);
            return seat(seat).result;
        }

        public View<H> dealer(H hand) {
            dealer = hand;
            return this;
        }

        /** All that went to the player's device for the last action: text, maps, lists, arrays or other objects. */
        public View<H> sent(Object message) {
            sent = message;
            return this;
        }

        private Seat<H> seat(int seat) {
            if (seat < 0 || seat >= DECK) throw new Refusal("there is no seat " + seat + "; seats count from 0");
            return seats.computeIfAbsent(seat, empty -> new Seat<>());
        }

        private BigDecimal minor(Number amount) {
            Settlement read = new Settlement(minorUnits);
            if (amount instanceof Double) return read.set(Line.NET, amount.doubleValue()).amount(Line.NET);
            return read.set(Line.NET, new BigDecimal(amount.toString())).amount(Line.NET);
        }
    }

    /** What the game said to one deal or decision, in its own cards and units. A deal must give the player's hand. */
    public static final class Reply<H> {
        private final View<H> view;
        private H player;
        private Object round;
        private Settlement result;

        private Reply(long minorUnits) {
            view = new View<>(minorUnits);
        }

        public Reply<H> player(H hand) {
            player = hand;
            return this;
        }

        /** Anything that names the round. The kit hands it to decide. */
        public Reply<H> round(Object handle) {
            round = handle;
            return this;
        }

        public Reply<H> dealer(H hand) {
            view.dealer(hand);
            return this;
        }

        public Reply<H> balance(Number amount) {
            if (amount != null) view.balance(amount);
            return this;
        }

        public Reply<H> meter(Number amount) {
            view.meter(amount);
            return this;
        }

        /** The game's whole reply: text, maps, lists, arrays or other objects. */
        public Reply<H> sent(Object message) {
            view.sent(message);
            return this;
        }

        /** The round's settlement, to fill in once it has ended. */
        public Settlement result() {
            if (result == null) result = new Settlement(view.minorUnits);
            return result;
        }
    }

    // Nothing below is for adapters.

    private static final class Dealt {
        final Object handle;
        final Map<?, ?> step; // that dealt it, with the bets
        final boolean hasAnte;
        String decision; // the first that the game accepted

        Dealt(Object handle, Map<?, ?> step, Bets bets) {
            this.handle = handle;
            this.step = step;
            hasAnte = bets.minor[Line.ANTE.place()] != 0;
        }
    }

    private static final class Seat<H> {
        final Map<Line, BigDecimal> bets = new TreeMap<>();
        H cards;
        Settlement result;
    }

    /** The adapter or the request is at fault, not the game: no case of the request is answered. */
    private static final class Refusal extends Error {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }

    private static Refusal unusable(String why) {
        System.err.println("The adapter cannot be used: " + why);
        System.exit(1);
        return new Refusal(why);
    }

    private static <T> T oneOf(String what, T value, Iterable<T> choices) {
        for (T choice : choices) {
            if (choice.equals(value)) return value;
        }
        throw unusable(what + " is '" + value + "'; use one of " + choices);
    }

    private static String category(Object label) {
        String text = label instanceof Enum ? ((Enum<?>) label).name() : String.valueOf(label);
        for (String category : CATEGORIES) {
            if (text.replaceAll("[\\s_-]", "").equalsIgnoreCase(category.replace("_", ""))) return category;
        }
        throw new IllegalStateException(text + " is not a category; if the engine means one, give classify its code");
    }

    private static int order(double first, double second) {
        if (Double.isNaN(first) || Double.isNaN(second)) throw new ArithmeticException("NaN cannot be compared");
        return first > second ? 1 : first < second ? -1 : 0;
    }

    private TcpverifyKit<H> comparing(OfHands<int[], Integer> function) {
        if (compare != null) throw unusable("give only one of compare, beats and strength");
        compare = function;
        return this;
    }

    private <R> R ask(OfHands<H, R> function, int[] first, int[] second) throws Exception {
        return dealerFirst ? function.call(hand(second), hand(first)) : function.call(hand(first), hand(second));
    }

    private H hand(int[] three) {
        return cards.hand(three[0], three[1], three[2]);
    }

    /** The kit numbers cards from 0 in the order 2c 2d 2h 2s 3c ... As. */
    private int[] readHand(Object text) {
        String hand = String.valueOf(text);
        int[] three = new int[3];
        for (int i = 0; i < 3; i++) {
            int rank = hand.length() == 6 ? RANKS.indexOf(hand.charAt(2 * i)) : -1;
            int suit = rank < 0 ? -1 : SUITS.indexOf(hand.charAt(2 * i + 1));
            if (suit < 0) throw new Refusal("'" + hand + "' is not a hand of three cards");
            three[i] = rank * 4 + suit;
        }
        if (sortSign != 0) Arrays.sort(three);
        return sortSign < 0 ? reversed(three) : three;
    }

    private int[] readHand(Object pair, int place) {
        if (!(pair instanceof List) || ((List<?>) pair).size() != 2) throw new Refusal(pair + " is not two hands");
        return readHand(((List<?>) pair).get(place));
    }

    private static int[] reversed(int[] numbers) {
        int[] result = new int[numbers.length];
        Arrays.setAll(result, i -> numbers[numbers.length - 1 - i]);
        return result;
    }

    private static String text(int... numbers) {
        StringBuilder text = new StringBuilder(2 * numbers.length);
        for (int card : numbers) text.append(RANKS.charAt(card / 4)).append(SUITS.charAt(card % 4));
        return text.toString();
    }

    private static int[] cardsLeft(int[]... hands) {
        long dealt = 0;
        for (int[] hand : hands) {
            for (int card : hand) dealt |= 1L << card;
        }
        if (Long.bitCount(dealt) != 3 * hands.length) throw new Refusal("a case holds the same card twice");
        int[] left = new int[DECK - 3 * hands.length];
        for (int card = 0, n = 0; card < DECK; card++) {
            if ((dealt >> card & 1) == 0) left[n++] = card;
        }
        return left;
    }

    private H stackedDeck(int[] player, int[] dealer) {
        int[][] piles = {player, dealer, cardsLeft(player, dealer)};
        int[] taken = new int[3];
        int[] deck = new int[DECK];
        for (int i = 0; i < DECK; i++) {
            int pile = i < dealOrder.length() ? "pdx".indexOf(dealOrder.charAt(i)) : 2;
            deck[fromBack ? DECK - 1 - i : i] = piles[pile][taken[pile]++];
        }
        return cards.deck(deck);
    }

    /** Cards to the engine's form and back. The engine may change what it is given, so all of it is new. */
    private abstract static class Cards<H> {
        private final Map<Object, Integer> numbers = new HashMap<>();

        abstract H hand(int first, int second, int third);

        abstract H deck(int[] cards);

        abstract int[] read(H cards);

        /** The card that an object is, or null. Text and numbers only look like cards. */
        Integer recognise(Object value) {
            return null;
        }

        final Integer known(Object likeness) {
            return numbers.get(likeness);
        }

        final void learn(Object likeness, int card) {
            if (numbers.put(likeness, card) != null) throw unusable("the 52 cards cannot be told apart");
        }

        final int number(Object likeness, Object card) {
            Integer number = numbers.get(likeness);
            if (number != null) return number;
            throw new IllegalStateException(card + " is not one of the 52 cards as the adapter declares them; "
                    + "a card that holds more than its rank and suit needs a function that identifies it");
        }
    }

    private static final class NumberCards extends Cards<int[]> {
        private final int[] forms = new int[DECK];

        NumberCards(IntBinaryOperator make) {
            Arrays.setAll(forms, card -> make.applyAsInt(card / 4 + 2, card % 4));
            for (int card = 0; card < DECK; card++) learn(forms[card], card);
        }

        @Override
        int[] hand(int first, int second, int third) {
            return new int[] {forms[first], forms[second], forms[third]};
        }

        @Override
        int[] deck(int[] cards) {
            int[] deck = new int[cards.length];
            Arrays.setAll(deck, i -> forms[cards[i]]);
            return deck;
        }

        @Override
        int[] read(int[] cards) {
            int[] read = new int[cards.length];
            Arrays.setAll(read, i -> number(cards[i], cards[i]));
            return read;
        }
    }

    private static final class ObjectCards<C> extends Cards<List<C>> {
        private final MakeCard<C> make;
        private final Function<? super C, ?> identify;
        private final Map<Class<?>, List<Field>> fields = new HashMap<>();

        ObjectCards(MakeCard<C> make, Function<? super C, ?> identify) {
            this.make = make;
            this.identify = identify;
            for (int card = 0; card < DECK; card++) {
                Object likeness = likeness(card(card));
                if (!Objects.equals(likeness, likeness(card(card)))) {
                    throw unusable("two copies of one card differ; give objectCards a way to identify a card");
                }
                learn(likeness, card);
            }
        }

        private C card(int number) {
            return make.call((number >> 2) + 2, number & 3);
        }

        /** What two copies of a card share, even when their class defines no equality. */
        private Object likeness(C card) {
            Object key = card == null ? null : identify.apply(card);
            if (key == null || key instanceof Enum) return key;
            if (key.getClass().isArray()) return Arrays.deepToString(new Object[] {key});
            List<Object> values = new ArrayList<>();
            for (Field field : fields.computeIfAbsent(key.getClass(), ObjectCards::tellingFields)) {
                try {
                    values.add(field.get(key));
                } catch (IllegalAccessException error) {
                    throw new Refusal(error.toString());
                }
            }
            return values.isEmpty() ? key : values;
        }

        /** None if the class has its own equals and hashCode. */
        private static List<Field> tellingFields(Class<?> kind) {
            List<Field> found = new ArrayList<>();
            long inherited = Arrays.stream(kind.getMethods())
                    .filter(method -> method.getDeclaringClass() == Object.class)
                    .filter(method -> method.getName().matches("equals|hashCode")).count();
            for (Class<?> each = kind; inherited > 0 && each != null; each = each.getSuperclass()) {
                for (Field field : each.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) found.add(field);
                }
            }
            return found;
        }

        @Override
        @SuppressWarnings("unchecked") // identify throws if it is given what is no card
        Integer recognise(Object value) {
            C sample = card(0);
            Class<?> kind = sample instanceof Enum ? ((Enum<?>) sample).getDeclaringClass() : sample.getClass();
            try {
                return kind.isInstance(value) ? known(likeness((C) value)) : null;
            } catch (RuntimeException noCard) {
                return null;
            }
        }

        @Override
        List<C> hand(int first, int second, int third) {
            List<C> hand = new ArrayList<>(3);
            hand.add(card(first));
            hand.add(card(second));
            hand.add(card(third));
            return hand;
        }

        @Override
        List<C> deck(int[] cards) {
            List<C> deck = new ArrayList<>(cards.length);
            for (int number : cards) deck.add(card(number));
            return deck;
        }

        @Override
        int[] read(List<C> cards) {
            return cards.stream().mapToInt(card -> number(likeness(card), card)).toArray();
        }
    }

    /** One settlement as JSON, and its character in the index of the sweep that last met it. */
    private static final class Outcome {
        Settlement settlement;
        String json;
        Object sweep;
        byte mark;
    }

    /** Settles under one request's bets. Millions of deals share a few settlements, so each is encoded once. */
    private final class Table {
        private final Outcome[] known = new Outcome[Settlement.SLOTS]; // by Settlement.slot(), and never over half full
        private final Settlement paid = new Settlement(minorUnits);
        private final Bets bets;
        private int count;

        Table(Map<?, ?> request, boolean folded) {
            bets = bets(request, folded);
        }

        /** Under the stakes that a seat shows, its Play bet among them. */
        Table(Seat<H> seat) {
            bets = new Bets(Map.of(), true, false, minorUnits);
            seat.bets.forEach((spot, stake) -> bets.minor[spot.place()] = stake.longValue());
        }

        Outcome deal(int[] player, int first, int second, int third) throws Exception {
            if (settle == null) {
                H deck = stackedDeck(player, new int[] {first, second, third});
                return outcome(settleDeck.call(deck, bets, paid.cleared()));
            }
            return outcome(settle.call(hand(player), cards.hand(first, second, third), bets, paid.cleared()));
        }

        Outcome outcome(Settlement result) {
            if (result == null) throw new IllegalStateException("null is not a settlement");
            int slot = result.slot();
            if (result.unusual == null) {
                for (Outcome outcome; (outcome = known[slot]) != null; slot = (slot + 1) % known.length) {
                    if (result.same(outcome.settlement)) return outcome;
                }
            }
            return learn(result, slot);
        }

        private Outcome learn(Settlement result, int slot) {
            Outcome outcome = new Outcome();
            outcome.json = encode(result);
            if (result.unusual == null && count < known.length / 2) {
                outcome.settlement = result.copy();
                known[slot] = outcome;
                count++;
            }
            return outcome;
        }

        String sweep(int[] player) {
            Sweep sweep = new Sweep(cardsLeft(player));
            try {
                while (sweep.done < DEALER_HANDS) {
                    if (settle == null) {
                        int first = sortSign < 0 ? 2 : 0;
                        sweep.record(deal(player, sweep.card(first), sweep.card(1), sweep.card(2 - first)));
                        continue;
                    }
                    Settlement result = untilNew(sweep, player);
                    if (sweep.done < DEALER_HANDS) sweep.record(outcome(result));
                }
            } catch (Throwable error) {
                return failure("against " + sweep.dealer() + ": ", error);
            }
            if (sweep.marks.size() > MOST_OUTCOMES) {
                return "{\"error\":\"over " + MOST_OUTCOMES + " different settlements\"}";
            }
            String index = new String(sweep.index, StandardCharsets.ISO_8859_1).replace("\\", "\\\\");
            return "{\"outcomes\":[" + String.join(",", sweep.marks.keySet()) + "],\"index\":\"" + index + "\"}";
        }

        /**
         * Settles deals up to one whose settlement the sweep has not noted, which it gives; or else to the end.
         * Each gets new hands: an engine may change them, keep them or know them again by identity. The loop calls
         * nothing but the engine, so that the JIT can inline that, and then need not build the hands at all.
         */
        private Settlement untilNew(Sweep sweep, int[] player) throws Exception {
            int a = player[0], b = player[1], c = player[2];
            int[] left = sweep.left;
            boolean descending = sortSign < 0;
            for (int done = sweep.done; done < DEALER_HANDS; ) {
                int low = left[Sweep.PLACES[3 * done]], middle = left[Sweep.PLACES[3 * done + 1]];
                for (int k = Sweep.PLACES[3 * done + 2]; k < left.length; k++, sweep.done = ++done) {
                    H dealer = cards.hand(descending ? left[k] : low, middle, descending ? low : left[k]);
                    Settlement result = settle.call(cards.hand(a, b, c), dealer, bets, paid.cleared());
                    if (result != paid || paid.unusual != null) return result;
                    Outcome outcome = sweep.noted[paid.slot()];
                    if (outcome == null || !paid.same(outcome.settlement)) return result;
                    sweep.index[done] = outcome.mark;
                }
            }
            return null;
        }

        private String encode(Settlement result) {
            StringJoiner json = new StringJoiner(",", "{", "}");
            for (Line unstaked : List.of(Line.ENVY, Line.METER)) {
                if (result.has(unstaked)) json.add(entry(unstaked, result.amount(unstaked)));
            }
            if (result.has(Line.TOTAL)) {
                if ((result.given & ~Line.METER.bit()) != Line.TOTAL.bit()) {
                    throw new Refusal("a settlement with a TOTAL has nothing else but a METER");
                }
                return json.add(entry(Line.NET, netOfTotal(result))).toString();
            }
            if (!(result.has(Line.NET) || result.has(Line.AFTER)) || PAY_LINES.stream().anyMatch(result::has)) {
                for (Line line : PAY_LINES) {
                    long stake = bets.minor[line.place()];
                    if (result.has(line) || stake != 0) json.add(entry(line, net(result, line, stake, payout(line))));
                }
            }
            if (result.has(Line.BEFORE) != result.has(Line.AFTER) || result.has(Line.NET) && result.has(Line.AFTER)) {
                throw new Refusal("a settlement gives the wallet as 'net', or as both 'before' and 'after'");
            }
            if (result.has(Line.NET)) json.add(entry(Line.NET, result.amount(Line.NET)));
            if (result.has(Line.AFTER)) {
                json.add(entry(Line.NET, result.amount(Line.AFTER).subtract(result.amount(Line.BEFORE))));
            }
            if (!shape.isEmpty()) json.add(shape);
            return json.toString();
        }

        private String payout(Line line) {
            return payouts.getOrDefault(line, "net");
        }

        private BigDecimal netOfTotal(Settlement result) {
            List<String> formats = PAY_LINES.stream().filter(line -> bets.minor[line.place()] != 0)
                    .map(this::payout).collect(Collectors.toList());
            if (formats.isEmpty()) return result.amount(Line.TOTAL); // with no stake, every format means the same
            if (Set.copyOf(formats).size() != 1 || formats.contains("profit") && formats.size() > 1) {
                throw new Refusal("under this payoutFormat one total hides which stakes were lost; give lines");
            }
            return net(result, Line.TOTAL, Arrays.stream(bets.minor).sum(), formats.get(0));
        }

        private BigDecimal net(Settlement result, Line line, long stake, String payout) {
            if ((result.pushed & line.bit()) != 0) return BigDecimal.ZERO;
            BigDecimal amount = result.amount(line);
            boolean stakeGone = payout.equals("returned") || payout.equals("profit") && amount.signum() == 0;
            return stakeGone ? amount.subtract(BigDecimal.valueOf(stake)) : amount;
        }
    }

    private Bets bets(Map<?, ?> request, boolean folded) {
        Map<Line, Long> placed = new HashMap<>();
        Map<?, ?> given = field(request, "bets", Map.class);
        given.forEach((key, stake) -> placed.put(wager(key), ((BigDecimal) stake).longValueExact()));
        return new Bets(placed, folded, "auto".equals(request.get("decision")), minorUnits);
    }

    private Line wager(Object key) {
        return wagers.stream().filter(line -> line.key.equals(key)).findAny().orElseThrow(
                () -> new Refusal("the adapter's wagers are " + wagers + ", but there is a bet on " + key));
    }

    private static String entry(Line line, BigDecimal amount) {
        return "\"" + line.key + "\":" + jsonNumber(amount);
    }

    private static String jsonNumber(BigDecimal amount) {
        BigDecimal plain = amount.stripTrailingZeros();
        if (plain.scale() > 0 && plain.doubleValue() == Math.rint(plain.doubleValue())) {
            // A JSON reader would round this fraction away.
            throw new ArithmeticException(plain + " is not a whole number of minor units");
        }
        return plain.toPlainString();
    }

    /** The actions whose methods the adapter's table has for itself. */
    private List<String> actionsFound() {
        try {
            Class<?> kind = openTable.call(new Amount(TRIAL_BALANCE, minorUnits)).getClass();
            Set<String> lacking = Arrays.stream(kind.getMethods())
                    .filter(method -> method.getDeclaringClass() == LiveTable.class)
                    .map(method -> method.getName().replace("Round", "").replaceAll("[A-Z]", "_$0"))
                    .map(action -> action.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
            return ACTIONS.stream().filter(action -> !action.equals("stack") && !lacking.contains(action))
                    .collect(Collectors.toList());
        } catch (Exception | Refusal error) {
            throw unusable("openTable threw " + error);
        }
    }

    /** Takes one action at the live table, and gives the table after it. */
    private String step(Object given) throws Exception {
        Object action = given instanceof Map ? ((Map<?, ?>) given).get("do") : null;
        if ("open".equals(action)) {
            session = null; // if it cannot be opened, the last session must not go on in its place
            session = openTable.call(amount((Map<?, ?>) given, "balance"));
        } else if (action == null || !tableActions.contains(action)) {
            throw new Refusal("the action is '" + action + "'; use open or one of " + tableActions);
        }
        if (session == null) throw new IllegalStateException("no table is open");
        boolean allowed = "open".equals(action) || allowed(action((String) action, (Map<?, ?>) given));
        View<H> view = new View<>(minorUnits);
        session.view(view);
        if (view.balance == null) throw new Refusal("the table's view needs a balance");
        StringJoiner seats = new StringJoiner(",", "[", "]");
        for (int seat = 0; view.seats.ceilingKey(seat) != null; seat++) seats.add(seatJson(view.seats.get(seat)));
        return (allowed ? "{" : "{\"refused\":true,") + "\"balance\":" + jsonNumber(view.balance)
                + (view.meter == null ? "" : "," + entry(Line.METER, view.meter))
                + ",\"seats\":" + seats + ",\"dealer\":" + handJson(view.dealer)
                + (view.sent == null ? "" : ",\"sent\":" + opened(view.sent, 0)) + "}";
    }

    private boolean allowed(Callable<Boolean> action) throws Exception {
        try {
            return action.call();
        } catch (Exception error) {
            if (refusals.stream().noneMatch(kind -> kind.isInstance(error))) throw error;
            return false;
        }
    }

    /** Passes one step to deal or decide, however wrong, and gives only what the game said to that step. */
    private String chiplessStep(Object given) throws Exception {
        Map<?, ?> step = given instanceof Map ? (Map<?, ?>) given : Map.of();
        String action = String.valueOf(step.get("do"));
        Reply<H> reply = new Reply<>(minorUnits);
        if (action.equals("open")) return replyJson(startSession(amount(step, "balance"), reply), reply, null);
        if (!tableActions.contains(action)) {
            throw new Refusal("the action is '" + action + "'; use open or one of " + tableActions);
        }
        if (dealt == null) throw new IllegalStateException("no table is open");
        if (action.equals("stack")) {
            List<H> hands = stackedHands(step);
            H dealer = hand(readHand(step.get("dealer")));
            return replyJson(allowed(() -> stack.call(hands, dealer, reply)), reply, null);
        }
        if (action.equals("deal")) {
            Bets bets = bets(step, false);
            if (!allowed(() -> deal.call(bets, reply))) return replyJson(false, reply, null);
            Dealt round = new Dealt(reply.round, step, bets);
            dealt = dealt.isEmpty() ? List.of(round) : List.of(round, dealt.get(0));
            if (reply.player == null) throw new Refusal("deal must give the 'player' hand, or refuse");
            return replyJson(true, reply, round);
        }
        int place = Boolean.TRUE.equals(step.get("earlier")) ? 1 : 0;
        Dealt round = place < dealt.size() ? dealt.get(place) : null;
        if (round == null || !allowed(() -> decide.call(round.handle, action, reply))) {
            return replyJson(false, reply, null);
        }
        if (round.decision == null) round.decision = action;
        if (reply.player != null || reply.round != null) throw new Refusal("only deal gives 'player' and 'round'");
        return replyJson(true, reply, round);
    }

    private boolean startSession(Amount balance, Reply<H> reply) throws Exception {
        List<Dealt> left = dealt == null ? List.of() : dealt;
        dealt = null;
        for (Dealt round : left) {
            try {
                if (round.hasAnte && round.decision == null) decide.call(round.handle, "fold", new Reply<>(minorUnits));
            } catch (Exception | AssertionError ignored) {
                // That session is over, and is no longer judged.
            }
        }
        boolean allowed = openSession == null || allowed(() -> {
            reply.balance(openSession.call(balance));
            return true;
        });
        dealt = List.of();
        return allowed;
    }

    private String replyJson(boolean allowed, Reply<H> reply, Dealt round) throws IllegalAccessException {
        StringJoiner json = new StringJoiner(",", "{", "}");
        if (!allowed) json.add("\"refused\":true");
        if (reply.view.balance != null) json.add("\"balance\":" + jsonNumber(reply.view.balance));
        if (reply.view.meter != null) json.add(entry(Line.METER, reply.view.meter));
        if (round != null) {
            StringJoiner seat = new StringJoiner(",", "\"seats\":[{", "}]").setEmptyValue("");
            String player = handJson(reply.player), dealer = handJson(reply.view.dealer);
            if (!player.equals("null")) seat.add("\"cards\":" + player);
            if (reply.result != null) {
                seat.add("\"result\":" + new Table(round.step, !"play".equals(round.decision)).encode(reply.result));
            }
            if (seat.length() > 0) json.add(seat.toString());
            if (!dealer.equals("null")) json.add("\"dealer\":" + dealer);
        }
        if (reply.view.sent != null) json.add("\"sent\":" + opened(reply.view.sent, 0));
        return json.toString();
    }

    /** The fields are read first, so that a slip in them cannot pass for the table's refusal. */
    private Callable<Boolean> action(String action, Map<?, ?> step) {
        boolean seated = List.of("chip", "play", "fold").contains(action);
        int seat = seated ? field(step, "seat", BigDecimal.class).intValueExact() : 0;
        switch (action) {
            case "chip":
                Line wager = wager(step.get("wager"));
                Amount amount = amount(step, "amount");
                return () -> session.chip(seat, wager, amount);
            case "stack":
                List<H> hands = stackedHands(step);
                H dealer = hand(readHand(step.get("dealer")));
                return () -> session.stack(hands, dealer);
            case "play": return () -> session.play(seat);
            case "fold": return () -> session.fold(seat);
            case "undo": return session::undo;
            case "clear": return session::clear;
            case "deal": return session::deal;
            case "repeat_bets": return session::repeatBets;
            case "rebet_and_deal": return session::rebetAndDeal;
            case "double_and_deal": return session::doubleAndDeal;
            case "new_bet": return session::newBet;
            default: return session::voidRound;
        }
    }

    private List<H> stackedHands(Map<?, ?> step) {
        List<H> hands = new ArrayList<>();
        for (Object text : field(step, "hands", List.class)) hands.add(hand(readHand(text)));
        return hands;
    }

    private Amount amount(Map<?, ?> step, String key) {
        return new Amount(field(step, key, BigDecimal.class).longValueExact(), minorUnits);
    }

    private String handJson(H hand) {
        String text = hand == null ? "" : text(cards.read(hand));
        return text.isEmpty() ? "null" : '"' + text + '"';
    }

    private String seatJson(Seat<H> seat) {
        if (seat == null) return "null";
        StringJoiner json = new StringJoiner(",", "{", "}"), bets = new StringJoiner(",", "\"bets\":{", "}");
        seat.bets.forEach((spot, stake) -> bets.add(entry(spot, stake)));
        if (!seat.bets.isEmpty()) json.add(bets.toString());
        String hand = handJson(seat.cards);
        if (!hand.equals("null")) json.add("\"cards\":" + hand);
        if (seat.result == null) return json.toString();
        if (seat.bets.values().stream().allMatch(stake -> stake.signum() == 0)) {
            if (!payouts.values().stream().allMatch("net"::equals)) {
                throw new Refusal("under this payoutFormat a seat with a result must still show its bets");
            }
            if (seat.result.given == Line.TOTAL.bit()) {
                return json.add("\"result\":{" + entry(Line.NET, seat.result.amount(Line.TOTAL)) + "}").toString();
            }
        }
        return json.add("\"result\":" + new Table(seat).encode(seat.result)).toString();
    }

    /** What was sent, as JSON. Objects are opened up, so that no card can hide in them. */
    private String opened(Object value, int depth) throws IllegalAccessException {
        if (depth > Json.DEEPEST) throw new IllegalStateException("sent is nested over " + Json.DEEPEST + " deep");
        if (value == null || value instanceof Boolean) return String.valueOf(value);
        if (value instanceof Number) {
            return value.toString().matches("-?\\d+(\\.\\d+)?(E[+-]?\\d+)?") ? value.toString() : quote(value);
        }
        if (value instanceof CharSequence) return quote(value);
        Integer card = cards.recognise(value);
        if (card != null) return quote(text(card));
        if (value instanceof Enum) return quote(((Enum<?>) value).name());
        if (value instanceof byte[]) return quote(new String((byte[]) value, StandardCharsets.UTF_8));
        if (value instanceof ByteBuffer) {
            return quote(StandardCharsets.UTF_8.decode(((ByteBuffer) value).duplicate().rewind()));
        }
        if (value instanceof Optional) return opened(((Optional<?>) value).orElse(null), depth + 1);
        if (value instanceof InputStream || value instanceof Reader || value instanceof Future
                || value instanceof BaseStream || value.getClass().getName().startsWith("jdk.internal.net.http.")) {
            throw new Refusal("sent holds a " + value.getClass().getName() + "; give the text or bytes in it");
        }
        StringJoiner items = new StringJoiner(",");
        if (value instanceof Iterable) {
            for (Object item : (Iterable<?>) value) items.add(opened(item, depth + 1));
            return "[" + items + "]";
        }
        if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) items.add(opened(Array.get(value, i), depth + 1));
            return "[" + items + "]";
        }
        Map<?, ?> fields = value instanceof Map ? (Map<?, ?>) value : fieldsOf(value);
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            items.add(quote(field.getKey()) + ":" + opened(field.getValue(), depth + 1));
        }
        return fields.isEmpty() && !(value instanceof Map) ? quote(value) : "{" + items + "}";
    }

    /** None for the JDK's own classes. A transient field, or the link to an outer object, is not sent. */
    private static Map<String, Object> fieldsOf(Object value) throws IllegalAccessException {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (Class<?> kind = value.getClass(); !kind.getName().startsWith("java."); kind = kind.getSuperclass()) {
            for (Field field : kind.getDeclaredFields()) {
                boolean kept = (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) != 0;
                if (kept || field.isSynthetic() || !field.trySetAccessible()) continue;
                fields.putIfAbsent(field.getName(), field.get(value));
            }
        }
        return fields;
    }

    /** One player's hand against every dealer hand that it leaves. */
    private static final class Sweep {
        // Every dealer hand in turn, as three places among the cards left.
        private static final byte[] PLACES = dealerPlaces();

        final Map<String, Integer> marks = new LinkedHashMap<>();
        final Outcome[] noted = new Outcome[Settlement.SLOTS]; // the latest in each slot
        final byte[] index = new byte[DEALER_HANDS];
        final int[] left;
        int done;

        Sweep(int[] left) {
            this.left = left;
        }

        private static byte[] dealerPlaces() {
            byte[] places = new byte[3 * DEALER_HANDS];
            for (int i = 0, at = 0; i < DECK - 3; i++) {
                for (int j = i + 1; j < DECK - 3; j++) {
                    for (int k = j + 1; k < DECK - 3; k++, at += 3) {
                        places[at] = (byte) i;
                        places[at + 1] = (byte) j;
                        places[at + 2] = (byte) k;
                    }
                }
            }
            return places;
        }

        /** One of the dealer's cards in the deal being settled. */
        int card(int place) {
            return left[PLACES[3 * done + place]];
        }

        void record(Outcome outcome) {
            if (outcome.sweep != this) mark(outcome);
            if (outcome.settlement != null) noted[outcome.settlement.slot()] = outcome;
            index[done++] = outcome.mark;
        }

        private void mark(Outcome outcome) {
            marks.putIfAbsent(outcome.json, marks.size());
            outcome.mark = (byte) ('0' + marks.get(outcome.json));
            outcome.sweep = this;
        }

        /** The hand being settled. */
        String dealer() {
            return text(card(0), card(1), card(2));
        }
    }

    private List<String> ops() {
        List<String> ops = new ArrayList<>();
        if (classify != null) ops.add("classify");
        if (compare != null) ops.add("compare");
        if (qualifies != null) ops.add("qualifies");
        if (settle != null || settleDeck != null) ops.addAll(List.of("settle", "sweep"));
        if (shuffle != null) ops.add("shuffle");
        if (playRound != null) ops.add("rounds");
        if (openTable != null || deal != null) ops.add("table");
        return ops;
    }

    private String reply(String line) {
        String id = "null";
        try {
            Map<?, ?> request = (Map<?, ?>) Json.read(line);
            id = request.get("id") instanceof String ? quote(request.get("id")) : String.valueOf(request.get("id"));
            String op = field(request, "op", String.class);
            if (op.equals("hello")) return "{\"id\":" + id + "," + hello() + "}";
            if (!ops().contains(op)) throw new Refusal("op is '" + op + "'; use one of " + ops());
            OfHand<Object, String> answer = answerer(op, request);
            if ((op.equals("settle") || op.equals("sweep")) && request.get("meter") != null) {
                putMeterAt(amount(request, "meter"));
            }
            List<?> cases = op.equals("shuffle") || op.equals("rounds") ? null : field(request, "cases", List.class);
            int count = cases == null ? field(request, "count", BigDecimal.class).intValueExact() : cases.size();
            StringJoiner results = new StringJoiner(",", "{\"id\":" + id + ",\"results\":[", "]}");
            for (int i = 0; i < count; i++) {
                try {
                    results.add(answer.call(cases == null ? null : cases.get(i)));
                } catch (Throwable error) {
                    results.add(failure("", error));
                }
            }
            return results.toString();
        } catch (Refusal refusal) {
            return "{\"id\":" + id + ",\"error\":" + quote(refusal.getMessage()) + "}";
        } catch (RuntimeException error) {
            return "{\"id\":" + id + ",\"error\":" + quote("the request cannot be read: " + error) + "}";
        }
    }

    private void putMeterAt(Amount meter) {
        if (setMeter == null) throw new Refusal("the request sets the meter, but the adapter has no setMeter");
        try {
            setMeter.call(meter);
        } catch (Exception | AssertionError | LinkageError error) { // a test hook that fails is no fault of the game
            throw new Refusal("setMeter failed at " + meter.minor + " minor units: " + describe(error));
        }
    }

    private String hello() {
        return "\"protocol\":1,\"name\":" + quote(name) + ",\"version\":" + quote(version)
                + ",\"ops\":" + ops().stream().map(TcpverifyKit::quote).collect(Collectors.toList())
                + ",\"wagers\":" + wagers.stream().map(wager -> quote(wager.key)).collect(Collectors.toList())
                + stakes + (maxBatch == 0 ? "" : ",\"max_batch\":" + maxBatch)
                + (setMeter != null && wagers.contains(Line.PROGRESSIVE) ? ",\"sets_meter\":true" : "")
                + (decides && playRound != null ? ",\"decides\":true" : "")
                + (!ops().contains("table") ? "" : ",\"table\":{\"seats\":" + tableSeats + ",\"actions\":"
                        + tableActions.stream().map(TcpverifyKit::quote).collect(Collectors.toList())
                        + (tableBets.equals("by_chip") ? "" : ",\"bets\":" + quote(tableBets)) + "}");
    }

    /** A function from one case of the request to its result, as JSON. */
    private OfHand<Object, String> answerer(String op, Map<?, ?> request) {
        boolean folded = "fold".equals(request.get("decision"));
        switch (op) {
            case "classify":
                return hand -> '"' + classify.call(hand(readHand(hand))) + '"';
            case "compare":
                return pair -> compare.call(readHand(pair, 0), readHand(pair, 1)).toString();
            case "qualifies":
                return hand -> qualifies.call(hand(readHand(hand))).toString();
            case "shuffle":
                return nothing -> {
                    int[] deck = cards.read(shuffle.call());
                    return '"' + text(fromBack ? reversed(deck) : deck) + '"';
                };
            case "table":
                return deal == null ? this::step : this::chiplessStep;
            case "rounds":
                Table playing = new Table(request, false), folding = new Table(request, true);
                if (playing.bets.auto && !decides) {
                    throw new Refusal("the decision is 'auto', but the adapter does not declare decides");
                }
                return nothing -> round(folded ? folding : playing, playing, folding);
            default:
                Table table = new Table(request, folded);
                if (op.equals("sweep")) return hand -> table.sweep(readHand(hand));
                return pair -> {
                    int[] dealer = readHand(pair, 1);
                    return table.deal(readHand(pair, 0), dealer[0], dealer[1], dealer[2]).json;
                };
        }
    }

    private String round(Table asked, Table playing, Table folding) throws Exception {
        Round<H> round = playRound.call(asked.bets, asked.paid.cleared());
        if (round == null) throw new Refusal("playRound must return a Round");
        if (asked.bets.auto && round.folded == null) {
            throw new Refusal("asked for 'auto', playRound must give the 'decision' that the engine took, by folded()");
        }
        String json = "{\"player\":\"" + text(cards.read(round.player)) + "\",\"dealer\":"
                + (round.dealer == null ? "null" : '"' + text(cards.read(round.dealer)) + '"');
        Table taken = round.folded == null ? asked : round.folded ? folding : playing;
        if (round.folded != null && asked.bets.minor[Line.ANTE.place()] > 0) {
            json += round.folded ? ",\"decision\":\"fold\"" : ",\"decision\":\"play\"";
        }
        return json + (round.result == null ? "" : ",\"result\":" + taken.outcome(round.result).json) + "}";
    }

    private static <T> T field(Map<?, ?> request, String key, Class<T> kind) {
        if (!kind.isInstance(request.get(key))) throw new IllegalArgumentException(key + " is missing or malformed");
        return kind.cast(request.get(key));
    }

    /** The result of a case on which the engine threw. */
    private static String failure(String place, Throwable error) {
        if (error instanceof Refusal) throw (Refusal) error;
        if (error instanceof NoClassDefFoundError && error.getCause() instanceof ClassNotFoundException) {
            throw new Refusal("the class path lacks " + error.getCause().getMessage());
        }
        return "{\"error\":" + quote(place + describe(error)) + "}";
    }

    private static String describe(Throwable error) {
        try {
            String text = error + (error.getCause() == null ? "" : ", caused by " + error.getCause());
            return text.substring(0, Math.min(text.length(), 500));
        } catch (RuntimeException | StackOverflowError unreadable) { // the engine's own getMessage may fail
            return error.getClass().getName();
        }
    }

    /** A JSON string, in ASCII. A lone surrogate is replaced: a strict reader would refuse the whole reply. */
    private static String quote(Object text) {
        StringBuilder json = new StringBuilder("\"");
        for (char c : LONE_SURROGATE.matcher(String.valueOf(text)).replaceAll("\ufffd").toCharArray()) {
            if (c >= ' ' && c <= '~' && c != '"' && c != '\\') json.append(c);
            else json.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
        }
        return json.append('"').toString();
    }

    /** Reads JSON into maps, lists, strings, BigDecimals, booleans and null. */
    private static final class Json {
        private static final int DEEPEST = 32;

        private final String text;
        private int at;

        private Json(String text) {
            this.text = text;
        }

        static Object read(String text) {
            Json json = new Json(text.strip());
            Object value = json.value(0);
            if (json.at < json.text.length()) throw json.malformed();
            return value;
        }

        private Object value(int depth) {
            if (depth > DEEPEST) throw new IllegalArgumentException("nested over " + DEEPEST + " deep");
            if (take('"')) return string();
            if (take('[')) {
                List<Object> list = new ArrayList<>();
                if (take(']')) return list;
                // Cases are read without a call to this method, which the JIT would take long to compile.
                do list.add(take('"') ? string() : value(depth + 1));
                while (take(','));
                expect(']');
                return list;
            }
            if (take('{')) {
                Map<String, Object> map = new HashMap<>();
                if (take('}')) return map;
                do {
                    expect('"');
                    String key = string();
                    expect(':');
                    map.put(key, value(depth + 1));
                } while (take(','));
                expect('}');
                return map;
            }
            int start = at;
            while (at < text.length() && ",]} \t".indexOf(text.charAt(at)) < 0) at++;
            String word = text.substring(start, at);
            if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
            return word.equals("null") ? null : new BigDecimal(word);
        }

        private String string() {
            StringBuilder string = new StringBuilder();
            for (char c; (c = next()) != '"'; string.append(c)) {
                if (c != '\\') continue;
                int escape = "\"\\/bfnrtu".indexOf(next());
                if (escape < 0) throw malformed();
                if (escape < 8) c = "\"\\/\b\f\n\r\t".charAt(escape);
                else c = (char) Integer.parseInt(new String(new char[] {next(), next(), next(), next()}), 16);
            }
            return string.toString();
        }

        private char next() {
            if (at == text.length()) throw malformed();
            return text.charAt(at++);
        }

        private boolean take(char wanted) {
            while (at < text.length() && text.charAt(at) <= ' ') at++;
            boolean found = at < text.length() && text.charAt(at) == wanted;
            if (found) at++;
            return found;
        }

        private void expect(char wanted) {
            if (!take(wanted)) throw malformed();
        }

        private IllegalArgumentException malformed() {
            return new IllegalArgumentException("not JSON at character " + at);
        }
    }
}
