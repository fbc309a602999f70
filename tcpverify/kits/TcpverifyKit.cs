// The tcpverify kit for .NET 8 and later: puts an adapter on the audit's protocol.
//
//   Kit.TextCards("10D").Name("Acme Stud").Strength(Acme.Score).Shuffle(Acme.NewDeck).Serve();
//
// Start from one of the card forms, add the functions that the engine has, and end with Serve().
// From the first of those calls on, Console.Out goes to standard error and Console.In is empty.
// The kit translates and holds no rule of the game. It is one file so that it can be copied.
#nullable enable

using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net.Http;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;
using System.Threading.Tasks;

namespace Tcpverify;

/// <summary>Every type is nested here, since an engine has its own Bets, Round and Settlement.</summary>
public static class Kit
{
    /// <summary>A line whose stake came back and won nothing, which Payout.Profit has no number for.</summary>
    public const decimal Push = decimal.MinValue + 1;

    /// <summary>The lines of a settlement. All but Play and AnteBonus are also wagers.</summary>
    public enum Line { Ante, Play, AnteBonus, PairPlus, SixCardBonus, Prime, Progressive }

    /// <summary>What an amount is: the net win, all that comes back, or the win with 0 for a loss.</summary>
    public enum Payout { Net, Returned, Profit }

    public enum Category
    {
        HighCard, Pair, Flush, Straight, ThreeOfAKind, StraightFlush, MiniRoyal, SpadeRoyal, ThreeAces,
    }

    public enum Winner { Second = -1, Tie, First }

    public enum Decision { Play, Fold }

    /// <summary>Whether the game sees each chip as it is placed, or takes all its bets with the deal.</summary>
    public enum Betting { ByChip, WithDeal }

    public enum TableAction
    {
        Chip, Undo, Clear, Deal, Play, Fold, RepeatBets, RebetAndDeal, DoubleAndDeal, NewBet, Void, Stack,
    }

    /// <summary>How 0 to 51 are laid out: the four twos first, or the clubs first, from the two or the ace.</summary>
    public enum Layout { RankMajor, SuitMajor, SuitMajorAceFirst }

    /// <summary>
    /// Cards are text. The format is the ten of diamonds as the engine writes it: "Td", "10D", "D10".
    /// </summary>
    public static Adapter<string> TextCards(string format)
    {
        foreach (var ten in new[] { "T", "t", "10" })
        {
            var ranks = ten == "t" ? Ranks.ToLowerInvariant() : Ranks;
            string Rank(int rank) => rank == 10 ? ten : ranks[rank - 2].ToString();
            foreach (var suits in new[] { Suits, "CDHS", "\u2663\u2666\u2665\u2660" })
            {
                if (format == ten + suits[1]) return Cards((rank, suit) => Rank(rank) + suits[suit]);
                if (format == suits[1] + ten) return Cards((rank, suit) => suits[suit] + Rank(rank));
            }
        }
        throw Unusable($"TextCards is '{format}'; write the ten of diamonds as the engine does: Td, 10D, D10");
    }

    /// <summary>Cards are 0 to 51.</summary>
    public static Adapter<int> NumberCards(Layout layout) => Defined(layout) switch
    {
        Layout.RankMajor => Cards((rank, suit) => (rank - 2) * 4 + suit),
        Layout.SuitMajor => Cards((rank, suit) => suit * 13 + rank - 2),
        _ => Cards((rank, suit) => suit * 13 + (rank - 1) % 13),
    };

    /// <summary>
    /// Cards are made from the engine's two enums, whose members are found by name, whatever their values:
    /// EnumCards((Rank rank, Suit suit) => new Card(rank, suit)).
    /// </summary>
    public static Adapter<TCard> EnumCards<TRank, TSuit, TCard>(
        Func<TRank, TSuit, TCard> make, Func<TCard, object>? identify = null)
        where TRank : struct, Enum where TSuit : struct, Enum
    {
        var ranks = Members<TRank>("Two,Deuce,2 Three,Trey,3 Four,4 Five,5 Six,6 Seven,7 Eight,8 Nine,9 Ten,10,T "
            + "Jack,J Queen,Q King,K Ace,A");
        var suits = Members<TSuit>("Clubs,Club,C Diamonds,Diamond,D Hearts,Heart,H Spades,Spade,S");
        return Cards((rank, suit) => make(ranks[rank - 2], suits[suit]), identify);
    }

    /// <summary>
    /// Cards are anything made from a rank, 2 to 14, and a suit, 0 to 3 for clubs, diamonds, hearts and spades.
    /// Those that the engine deals are recognised by Equals or their fields, or else by what identify gives.
    /// </summary>
    public static Adapter<TCard> Cards<TCard>(Func<int, int, TCard> make, Func<TCard, object>? identify = null) =>
        new(OrUnusable("making a card", () => new Pack<TCard>(make, identify)));

    /// <summary>The stakes of one case, in the engine's units; 0 for a wager that is not placed.</summary>
    public sealed class Bets
    {
        private readonly decimal[] stakes;

        internal Bets(decimal[] stakes, string? decision)
        {
            this.stakes = stakes;
            Folded = decision == "fold";
            Auto = decision == "auto";
        }

        public decimal this[Line wager] => stakes[(int)wager];
        public decimal Ante => this[Line.Ante];
        public decimal PairPlus => this[Line.PairPlus];
        public decimal SixCardBonus => this[Line.SixCardBonus];
        public decimal Prime => this[Line.Prime];
        public decimal Progressive => this[Line.Progressive];

        /// <summary>False when the player plays, or has no Ante.</summary>
        public bool Folded { get; }

        /// <summary>True when the engine is to decide by its own strategy. The Round must then give Folded.</summary>
        public bool Auto { get; }
    }

    /// <summary>
    /// What the engine paid, in its own units and payout format. Once one line is set, a missing one is 0.
    /// </summary>
    public struct Settlement
    {
        private Amounts amounts; // by Key, and 0 where none is given
        private int given;

        public decimal? Ante { readonly get => this[Key.Ante]; set => this[Key.Ante] = value; }
        public decimal? Play { readonly get => this[Key.Play]; set => this[Key.Play] = value; }
        public decimal? AnteBonus { readonly get => this[Key.AnteBonus]; set => this[Key.AnteBonus] = value; }
        public decimal? PairPlus { readonly get => this[Key.PairPlus]; set => this[Key.PairPlus] = value; }
        public decimal? SixCardBonus { readonly get => this[Key.SixCardBonus]; set => this[Key.SixCardBonus] = value; }
        public decimal? Prime { readonly get => this[Key.Prime]; set => this[Key.Prime] = value; }
        public decimal? Progressive { readonly get => this[Key.Progressive]; set => this[Key.Progressive] = value; }

        /// <summary>One figure for the round, in place of the lines and the wallet. It holds any envy.</summary>
        public decimal? Total { readonly get => this[Key.Total]; set => this[Key.Total] = value; }

        /// <summary>The change in the wallet. Or give its balance Before and After.</summary>
        public decimal? Net { readonly get => this[Key.Net]; set => this[Key.Net] = value; }
        public decimal? Before { readonly get => this[Key.Before]; set => this[Key.Before] = value; }
        public decimal? After { readonly get => this[Key.After]; set => this[Key.After] = value; }

        /// <summary>What was won on other seats' hands, unless Progressive holds it.</summary>
        public decimal? Envy { readonly get => this[Key.Envy]; set => this[Key.Envy] = value; }

        /// <summary>The jackpot when the hand was paid.</summary>
        public decimal? Meter { readonly get => this[Key.Meter]; set => this[Key.Meter] = value; }

        public decimal? this[Line line] { readonly get => this[(Key)line]; set => this[(Key)line] = value; }

        internal decimal? this[Key key]
        {
            readonly get => Has(key) ? amounts[(int)key] : null;
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            set
            {
                amounts[(int)key] = value.GetValueOrDefault();
                given = value.HasValue ? given | 1 << (int)key : given & ~(1 << (int)key);
            }
        }

        internal readonly bool Has(Key key) => (given >> (int)key & 1) != 0;

        /// <summary>A running balance differs at every deal, so only its change tells settlements apart.</summary>
        internal void ForgetBalance()
        {
            // With more places than this, subtracting could round a fraction away.
            if (Before is { Scale: <= 12 } before && After is { Scale: <= 12 } after)
            {
                (Before, After) = (0, after - before);
            }
        }

        /// <summary>Bit for bit, which is much quicker than comparing decimals. 5.5 and 5.50 are two entries.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal readonly bool Same(in Settlement other) =>
            given == other.given && Bits(amounts).SequenceEqual(Bits(other.amounts));

        internal readonly byte Slot()
        {
            var words = Bits(amounts);
            ulong mix = 0;
            for (var left = given; left != 0; left &= left - 1)
            {
                var place = 2 * BitOperations.TrailingZeroCount(left);
                mix = unchecked((mix + words[place] + words[place + 1]) * 0x9E3779B97F4A7C15);
            }
            return (byte)(mix >> 56);
        }

        private static ReadOnlySpan<ulong> Bits(ReadOnlySpan<decimal> values) =>
            MemoryMarshal.Cast<decimal, ulong>(values);
    }

    /// <summary>A round that the engine dealt itself. Dealer may be null after a fold or with no Ante.</summary>
    public sealed class Round<TCard>
    {
        public required IEnumerable<TCard> Player { get; set; }
        public IEnumerable<TCard>? Dealer { get; set; }
        public Settlement? Result { get; set; }

        /// <summary>The decision taken, for an engine that decides for itself.</summary>
        public bool? Folded { get; set; }
    }

    /// <summary>
    /// One session at the engine's table. An action gives false if it is refused. Seats count from 0.
    /// </summary>
    public abstract class LiveTable<TCard>
    {
        public abstract View<TCard> View();

        /// <summary>The amount may be 0 or negative: refusing it is the engine's job.</summary>
        public abstract bool Chip(int seat, Line wager, decimal amount);
        public abstract bool Deal();
        public abstract bool Play(int seat);
        public abstract bool Fold(int seat);
        public virtual bool Undo() => throw Lacking();
        public virtual bool Clear() => throw Lacking();
        public virtual bool RepeatBets() => throw Lacking();
        public virtual bool RebetAndDeal() => throw Lacking();
        public virtual bool DoubleAndDeal() => throw Lacking();
        public virtual bool NewBet() => throw Lacking();
        public virtual bool Void() => throw Lacking();

        /// <summary>
        /// A test hook, offered if TableActions lists it: the next deal gives these hands to the seats with a bet.
        /// </summary>
        public virtual bool Stack(TCard[][] hands, TCard[] dealer) => throw Lacking();

        private static Slip Lacking([CallerMemberName] string method = "") =>
            new($"the table that OpenTable gave does not override {method}");
    }

    /// <summary>A live table as it stands, in the engine's cards and units.</summary>
    public sealed class View<TCard>
    {
        public required decimal Balance { get; set; }

        /// <summary>From seat 0, with null for an empty one.</summary>
        public IEnumerable<Seat<TCard>?>? Seats { get; set; }
        public IEnumerable<TCard>? Dealer { get; set; }
        public decimal? Meter { get; set; }

        /// <summary>All that went to the player's device for the last action: text, bytes, JSON or objects.</summary>
        public object? Sent { get; set; }
    }

    public sealed class Seat<TCard>
    {
        /// <summary>The stake on each spot, Play included.</summary>
        public Dictionary<Line, decimal> Bets { get; set; } = [];
        public IEnumerable<TCard>? Cards { get; set; }
        public Settlement? Result { get; set; }
    }

    /// <summary>
    /// What the game said to one deal or decision, in its own cards and units. A deal must give Player.
    /// </summary>
    public sealed class Reply<TCard>
    {
        /// <summary>If true, only Balance, Meter and Sent are read.</summary>
        public bool Refused { get; set; }
        public IEnumerable<TCard>? Player { get; set; }

        /// <summary>Anything that names the round. The kit hands it to Decide.</summary>
        public object? Round { get; set; }
        public IEnumerable<TCard>? Dealer { get; set; }
        public decimal? Balance { get; set; }
        public decimal? Meter { get; set; }
        public Settlement? Result { get; set; }

        /// <summary>The game's whole reply: text, bytes, JSON or objects.</summary>
        public object? Sent { get; set; }
    }

    /// <summary>
    /// An engine's declarations and functions. Each hand is a new array, which the engine may change.
    /// </summary>
    public sealed partial class Adapter<TCard>
    {
        private readonly Pack<TCard> pack;
        private readonly Money money = new();
        private readonly List<Type> refusals = [];
        private string name = "C# engine", version = "unknown";
        private string? stakes;
        private int? maxBatch;
        private int betterSign = 1, tableSeats = 1;
        private bool dealerFirst, decides;
        private Betting tableBets;
        private TableAction[]? tableActions;
        private Func<TCard[], Category>? classify;
        private Func<int[], int[], int>? compare;
        private Func<TCard[], bool>? qualifies;
        private Func<TCard[], TCard[], Bets, Settlement>? settle;
        private Func<TCard[], Bets, Settlement>? settleDeck;
        private Action<decimal>? setMeter;
        private Func<IEnumerable<TCard>>? shuffle;
        private Func<Bets, Round<TCard>>? playRound;
        private Func<decimal, LiveTable<TCard>>? openTable;
        private Func<Bets, Reply<TCard>>? deal;
        private Func<object?, Decision, Reply<TCard>>? decide;
        private Func<decimal, decimal?>? openSession;
        private Func<TCard[][], TCard[], Reply<TCard>>? stack;

        internal Adapter(Pack<TCard> pack) => this.pack = pack;

        // Declarations

        public Adapter<TCard> Name(string text) => Set(out name, text);

        public Adapter<TCard> Version(string text) => Set(out version, text);

        /// <summary>The bets that the engine takes; needed to settle, play rounds or open a table.</summary>
        public Adapter<TCard> Wagers(params Line[] taken) =>
            Set(out money.Wagers, AllOf("a wager", taken, Lines.Except(WithinAnte)));

        /// <summary>The engine's limits, in minor units.</summary>
        public Adapter<TCard> Stakes(long min, long max, long step = 1) => min >= 1 && max >= min && step >= 1
            ? Set(out stakes, Fields(("min", Number(min)), ("max", Number(max)), ("step", Number(step))))
            : throw Unusable("Stakes needs 1 <= min <= max, and a step of 1 or more");

        /// <summary>The most cases that the audit may put in one request.</summary>
        public Adapter<TCard> MaxBatch(int cases) => Set(out maxBatch, Positive(cases));

        /// <summary>
        /// The minor units in one of the engine's: 100 if it writes 550 cents as 5.50m. By default 1.
        /// </summary>
        public Adapter<TCard> MinorUnits(int units) => Set(out money.MinorUnits, Positive(units));

        /// <summary>
        /// The engine counts in doubles, which the adapter casts. Their binary rounding noise is dropped.
        /// </summary>
        public Adapter<TCard> FloatMoney() => Set(out money.Floats, true);

        /// <summary>For the lines named, or else for all. It never applies to the wallet.</summary>
        public Adapter<TCard> PayoutFormat(Payout format, params Line[] lines)
        {
            foreach (var line in lines.Length == 0 ? Lines : lines) money.Payouts[(int)Defined(line)] = Defined(format);
            return this;
        }

        /// <summary>The lines, of Play and AnteBonus, whose amounts the engine gives within that of the Ante.</summary>
        public Adapter<TCard> AnteIncludes(params Line[] lines) =>
            Set(out money.AnteIncludes, AllOf("a line in AnteIncludes", lines, WithinAnte));

        /// <summary>For an engine that needs sorted hands, aces high.</summary>
        public Adapter<TCard> SortHands(bool descending = false) => Set(out pack.SortSign, descending ? -1 : 1);

        /// <summary>
        /// Who gets each card of a stacked deck: p for the player, d for the dealer, x for a burnt card.
        /// </summary>
        public Adapter<TCard> DealOrder(string order) =>
            order.Length <= DeckSize && string.Concat(order.Where(pile => pile != 'x').Order()) == "dddppp"
                ? Set(out pack.DealOrder, order)
                : throw Unusable("DealOrder needs three 'p' and three 'd', and an 'x' for each burnt card");

        /// <summary>The engine deals from the end of a deck. Applies to Shuffle too.</summary>
        public Adapter<TCard> DealFromBack() => Set(out pack.FromBack, true);

        /// <summary>The better hand has the lower strength, or a negative difference.</summary>
        public Adapter<TCard> LowerIsBetter() => Set(out betterSign, -1);

        /// <summary>
        /// Compare and Beats are called as (dealer, player). Their answer is still read from the player's side.
        /// </summary>
        public Adapter<TCard> DealerFirst() => Set(out dealerFirst, true);

        /// <summary>
        /// The engine has a strategy of its own, which PlayRound lets it follow when bets.Auto is true.
        /// </summary>
        public Adapter<TCard> Decides() => Set(out decides, true);

        /// <summary>How many hands the table deals at once. By default 1.</summary>
        public Adapter<TCard> TableSeats(int seats) => Set(out tableSeats, Positive(seats));

        public Adapter<TCard> TableBets(Betting when) => Set(out tableBets, Defined(when));

        /// <summary>The actions offered. By default, those that the table overrides, bar Stack.</summary>
        public Adapter<TCard> TableActions(params TableAction[] actions) =>
            ChiplessActions.Append(TableAction.Chip).All(needed => Array.IndexOf(actions, needed) >= 0)
                ? Set(out tableActions, Array.ConvertAll(actions, Defined))
                : throw Unusable($"a table needs chip, deal, play and fold; this one has only {Listed(actions)}");

        /// <summary>An exception by which the game refuses an action. Any that is not declared is an error.</summary>
        public Adapter<TCard> RefusesBy<TException>() where TException : Exception
        {
            refusals.Add(typeof(TException));
            return this;
        }

        // Functions

        /// <summary>
        /// Text or an enum member that names a category is understood whatever its case or separators.
        /// </summary>
        public Adapter<TCard> Classify(Func<TCard[], object?> function) => Classify<object?>(function);

        /// <summary>
        /// The same, with what the engine's other labels mean: (Hand.Trips, Kit.Category.ThreeOfAKind).
        /// </summary>
        public Adapter<TCard> Classify<TLabel>(
            Func<TCard[], TLabel> function, params (TLabel Code, Category Meaning)[] codes)
        {
            var meanings = Meanings(codes);
            return Set(out classify, hand =>
            {
                var label = ValueTuple.Create(function(hand));
                return meanings.TryGetValue(label, out var known)
                    ? known
                    : meanings[label] = CategoryNamed(label.Item1);
            });
        }

        /// <summary>A signed difference, positive when the first hand is better.</summary>
        public Adapter<TCard> Compare(Func<TCard[], TCard[], int> function) => Compare<int>(function);

        public Adapter<TCard> Compare<TNumber>(Func<TCard[], TCard[], TNumber> function)
            where TNumber : INumber<TNumber> =>
            Comparing((first, second) => betterSign * TNumber.Sign(Ask(function, first, second)));

        /// <summary>Result codes, with what each means: (Showdown.PlayerWins, Kit.Winner.First).</summary>
        public Adapter<TCard> Compare<TCode>(
            Func<TCard[], TCard[], TCode> function, params (TCode Code, Winner Meaning)[] codes)
        {
            if (codes.Length == 0)
            {
                throw Unusable("Compare gives no number; say what its codes mean, or use Beats for a bool");
            }
            var meanings = Meanings(codes);
            return Comparing((first, second) =>
            {
                var code = Ask(function, first, second);
                return meanings.TryGetValue(new(code), out var winner)
                    ? (int)winner
                    : throw new InvalidDataException($"{Shown(code)} is not in the result codes");
            });
        }

        /// <summary>True when the first hand wins. It is asked both ways, and equal answers are a tie.</summary>
        public Adapter<TCard> Beats(Func<TCard[], TCard[], bool> function) =>
            Comparing((first, second) => Ask(function, first, second).CompareTo(Ask(function, second, first)));

        /// <summary>A score: a number, a tuple, anything IComparable, or anything at all with its order.</summary>
        public Adapter<TCard> Strength<TScore>(Func<TCard[], TScore> function, IComparer<TScore>? order = null)
        {
            if (order is null && !typeof(TScore).IsAssignableTo(typeof(IComparable<TScore>))
                && !typeof(TScore).IsAssignableTo(typeof(IComparable)))
            {
                throw Unusable($"{typeof(TScore).Name} is not IComparable; give Strength an IComparer too");
            }
            order ??= StringComparer.Ordinal as IComparer<TScore> ?? Comparer<TScore>.Default;
            // A comparer would call two of these equal, which would pass for a tie.
            TScore Score(int[] hand) => function(pack.Make(hand)) is { } score and not (double.NaN or float.NaN)
                ? score
                : throw new InvalidDataException("a score of null or NaN cannot be compared");
            return Comparing((first, second) => betterSign * Math.Sign(order.Compare(Score(first), Score(second))));
        }

        public Adapter<TCard> Qualifies(Func<TCard[], bool> function) => Set(out qualifies, function);

        /// <summary>Takes the player's hand, the dealer's and the bets.</summary>
        public Adapter<TCard> Settle(Func<TCard[], TCard[], Bets, Settlement> function) => Set(out settle, function);

        /// <summary>For an engine that takes a stacked deck: it gets all 52 cards, arranged to deal the case.</summary>
        public Adapter<TCard> SettleDeck(Func<TCard[], Bets, Settlement> function) => Set(out settleDeck, function);

        /// <summary>Sets the progressive's jackpot, at which every hand is settled until the next call.</summary>
        public Adapter<TCard> SetMeter(Action<decimal> function) => Set(out setMeter, function);

        /// <summary>A fresh deck, or just the cards dealt from one (six or more).</summary>
        public Adapter<TCard> Shuffle(Func<IEnumerable<TCard>> function) => Set(out shuffle, function);

        /// <summary>A round that the engine deals for itself.</summary>
        public Adapter<TCard> PlayRound(Func<Bets, Round<TCard>> function) => Set(out playRound, function);

        /// <summary>A new session at the engine's table, with this balance in the wallet.</summary>
        public Adapter<TCard> OpenTable(Func<decimal, LiveTable<TCard>> function) => Set(out openTable, function);

        /// <summary>For a game that takes its bets and deals in one call. Needs Decide too.</summary>
        public Adapter<TCard> Deal(Func<Bets, Reply<TCard>> function) => Set(out deal, function);

        public Adapter<TCard> DealAsync(Func<Bets, Task<Reply<TCard>>> function) =>
            Deal(bets => Awaited(function(bets)));

        /// <summary>Takes the Round that Deal gave, and the decision.</summary>
        public Adapter<TCard> Decide(Func<object?, Decision, Reply<TCard>> function) => Set(out decide, function);

        public Adapter<TCard> DecideAsync(Func<object?, Decision, Task<Reply<TCard>>> function) =>
            Decide((round, decision) => Awaited(function(round, decision)));

        /// <summary>
        /// Optional beside Deal and Decide: starts a session or refills the wallet. Gives the balance, or null.
        /// </summary>
        public Adapter<TCard> OpenSession(Func<decimal, decimal?> function) => Set(out openSession, function);

        public Adapter<TCard> OpenSessionAsync(Func<decimal, Task<decimal?>> function) =>
            OpenSession(balance => Awaited(function(balance)));

        /// <summary>
        /// Optional beside Deal and Decide: the next deal gives these hands to the player and the dealer.
        /// </summary>
        public Adapter<TCard> Stack(Func<TCard[][], TCard[], Reply<TCard>> function) => Set(out stack, function);

        public Adapter<TCard> StackAsync(Func<TCard[][], TCard[], Task<Reply<TCard>>> function) =>
            Stack((hands, dealer) => Awaited(function(hands, dealer)));

        /// <summary>Answers the audit on standard input and output, and exits when the input ends.</summary>
        [DoesNotReturn]
        public void Serve()
        {
            CheckDeclarations();
            // Streams, since the console's code page and line ends are not the protocol's.
            using var requests = new StreamReader(Console.OpenStandardInput(), Utf8, bufferSize: 1 << 16);
            using var replies = new StreamWriter(Console.OpenStandardOutput(), Utf8, bufferSize: 1 << 16);
            while (requests.ReadLine() is { } line)
            {
                if (string.IsNullOrWhiteSpace(line)) continue;
                var reply = ReplyTo(line);
                replies.Write('\n'); // ends any line that native code or a child process left open
                replies.Write(reply);
                replies.Write('\n');
                replies.Flush();
            }
            Environment.Exit(0); // the engine may have left threads running
        }

        // Nothing below is for adapters.

        private Adapter<TCard> Set<T>(out T field, T value)
        {
            field = value;
            return this;
        }

        private Adapter<TCard> Comparing(Func<int[], int[], int> function) =>
            compare is null
                ? Set(out compare, function)
                : throw Unusable("give only one of Compare, Beats and Strength");

        private T Ask<T>(Func<TCard[], TCard[], T> function, int[] first, int[] second) =>
            dealerFirst ? function(pack.Make(second), pack.Make(first)) : function(pack.Make(first), pack.Make(second));

        private void CheckDeclarations()
        {
            if (stack is not null && openTable is not null)
            {
                throw Unusable("with OpenTable, Stack is a method of the table");
            }
            if (deal is not null || decide is not null || openSession is not null || stack is not null)
            {
                if (deal is null || decide is null) throw Unusable("a table with no chips needs both deal and decide");
                if (openTable is not null) throw Unusable("give OpenTable, or Deal and Decide, but not both");
                (tableSeats, tableBets) = (1, Betting.WithDeal);
                tableActions = stack is null ? ChiplessActions : [.. ChiplessActions, TableAction.Stack];
            }
            if (!Ops().Any())
            {
                throw Unusable("it has none of classify, compare, beats, strength, qualifies, settle, SettleDeck, "
                    + "shuffle, PlayRound and OpenTable, nor both deal and decide");
            }
            if (money.Wagers.Length == 0 && Ops().Any(op => op is "settle" or "rounds" or "table"))
            {
                throw Unusable("declare the bets that the engine takes, its wagers: .Wagers(Kit.Line.Ante)");
            }
            if (openTable is not null) tableActions ??= OrUnusable("OpenTable", ActionsOverridden);
        }
    }

    // Requests and their cases.
    public sealed partial class Adapter<TCard>
    {
        private IEnumerable<string> Ops()
        {
            (string Op, Delegate? Function)[] all =
            [
                ("classify", classify), ("compare", compare), ("qualifies", qualifies),
                ("settle", (Delegate?)settle ?? settleDeck), ("sweep", (Delegate?)settle ?? settleDeck),
                ("shuffle", shuffle), ("rounds", playRound), ("table", (Delegate?)openTable ?? deal),
            ];
            return all.Where(each => each.Function is not null).Select(each => each.Op);
        }

        private string ReplyTo(string line)
        {
            var id = "null";
            try
            {
                using var document = JsonDocument.Parse(line);
                var request = document.RootElement;
                id = Optional(request, "id")?.GetRawText() ?? id;
                var op = Needed(request, "op").GetString();
                if (op == "hello") return Hello(id);
                if (!Ops().Contains(op)) throw new Slip($"op is '{op}'; use one of {Listed(Ops())}");
                var answer = Answerer(op, request);
                if (op is "settle" or "sweep" && Optional(request, "meter") is { } meter) PutMeterAt(meter.GetInt64());
                var cases = op is "shuffle" or "rounds"
                    ? Enumerable.Repeat(default(JsonElement), Needed(request, "count").GetInt32())
                    : Needed(request, "cases").EnumerateArray();
                return Fields(("id", id), ("results", Items(cases.Select(each => ResultOf(answer, each)))));
            }
            catch (Exception error)
            {
                var cause = error is Slip ? error.Message : $"the request cannot be read: {Described(error)}";
                return Fields(("id", id), ("error", Quoted(cause)));
            }
        }

        private static string ResultOf(Func<JsonElement, string> answer, JsonElement oneCase)
        {
            try
            {
                return answer(oneCase);
            }
            catch (Exception error) when (error is not Slip)
            {
                return Failure("", error);
            }
        }

        private string Hello(string id) => Fields(
            ("id", id), ("protocol", "1"), ("name", Quoted(name)), ("version", Quoted(version)),
            ("ops", Items(Ops().Select(Quoted))), ("wagers", Names(money.Wagers)),
            ("stakes", stakes), ("max_batch", maxBatch is { } most ? Number(most) : null),
            ("sets_meter", Flag(setMeter is not null && Array.IndexOf(money.Wagers, Line.Progressive) >= 0)),
            ("decides", Flag(decides && playRound is not null)),
            ("table", !Ops().Contains("table") ? null : Fields(
                ("seats", Number(tableSeats)), ("actions", Names(tableActions!)),
                ("bets", tableBets == Betting.ByChip ? null : Quoted(Spelt(tableBets))))));

        private void PutMeterAt(long minor)
        {
            if (setMeter is null) throw new Slip("the request sets the meter, but the adapter has no SetMeter");
            try
            {
                setMeter(money.ToEngine(minor));
            }
            catch (Exception error) // a test hook that fails is no fault of the game
            {
                throw new Slip($"SetMeter failed at {Number(minor)} minor units: {Described(error)}");
            }
        }

        /// <summary>A function from one case of the request to its result, as JSON.</summary>
        private Func<JsonElement, string> Answerer(string? op, JsonElement request)
        {
            switch (op)
            {
                case "classify": return hand => Quoted(Spelt(classify!(pack.Hand(hand))));
                case "compare": return pair => Number(compare!(pack.Parse(pair, 0), pack.Parse(pair, 1)));
                case "qualifies": return hand => qualifies!(pack.Hand(hand)) ? "true" : "false";
                case "shuffle": return _ =>
                    pack.DeckJson(shuffle!() ?? throw new InvalidDataException("null is not a deck"));
                case "table": return deal is null ? Step : ChiplessStep;
            }
            var (placed, decision) = (money.Placed(request), Optional(request, "decision")?.GetString());
            var bets = money.BetsOf(placed, decision);
            Outcomes playing = new(money, Staked(placed, played: true)), folding = new(money, placed);
            var outcomes = bets.Folded ? folding : playing;
            if (op == "sweep") return player => Sweep(pack.Parse(player), bets, outcomes);
            if (op == "settle") return pair => Settled(pack.Parse(pair, 0), pack.Parse(pair, 1), bets, outcomes).Json;
            if (bets.Auto && !decides)
            {
                throw new Slip("the decision is 'auto', but the adapter does not declare decides");
            }
            return _ => PlayedRound(bets, playing, folding);
        }

        private Outcome Settled(int[] player, int[] dealer, Bets bets, Outcomes outcomes)
        {
            var paid = settle is null
                ? settleDeck!(pack.Stacked(player, dealer), bets)
                : settle(pack.Make(player), pack.Make(dealer), bets);
            return outcomes.Of(ref paid);
        }

        private string PlayedRound(Bets bets, Outcomes playing, Outcomes folding)
        {
            var round = playRound!(bets);
            if (round?.Player is null) throw new Slip("PlayRound must return a Round with its Player");
            if (bets.Auto && round.Folded is null)
            {
                throw new Slip("asked for 'auto', PlayRound must give the 'decision' that the engine took, as Folded");
            }
            var folded = round.Folded ?? bets.Folded;
            return Fields(
                ("player", pack.Json(round.Player) ?? "\"\""), ("dealer", pack.Json(round.Dealer) ?? "null"),
                ("decision", round.Folded is null || bets.Ante == 0 ? null : folded ? "\"fold\"" : "\"play\""),
                ("result", round.Result is { } paid ? (folded ? folding : playing).Of(ref paid).Json : null));
        }

        private string Sweep(int[] player, Bets bets, Outcomes outcomes)
        {
            var (left, index) = (CardsLeft(player), new SweepIndex());
            try
            {
                for (var low = 0; low < left.Length - 2; low++)
                {
                    for (var middle = low + 1; middle < left.Length - 1; middle++)
                    {
                        Row(player, left[low], left[middle], left.AsSpan(middle + 1), bets, outcomes, index);
                    }
                }
            }
            catch (Exception error) when (error is not Slip)
            {
                return Failure($"against {index.NextDealer(left)}: ", error);
            }
            return index.Json();
        }

        /// <summary>
        /// The dealer hands that share their two lowest cards. A method of its own is optimised sooner.
        /// </summary>
        private void Row(
            int[] player, int low, int middle, Span<int> highs, Bets bets, Outcomes outcomes, SweepIndex index)
        {
            if (settle is not { } engine || pack.Shared is not { } forms || pack.SortSign < 0)
            {
                foreach (var high in highs)
                {
                    index.Add(Settled(player, pack.Sorted([low, middle, high]), bets, outcomes));
                }
                return;
            }
            TCard a = forms[player[0]], b = forms[player[1]], c = forms[player[2]], d = forms[low], e = forms[middle];
            foreach (var high in highs)
            {
                var paid = engine([a, b, c], [d, e, forms[high]], bets);
                index.Add(outcomes.Of(ref paid));
            }
        }
    }

    // The two kinds of table.
    public sealed partial class Adapter<TCard>
    {
        private const long TrialBalance = 100_000; // of a table that is opened only to see which methods it has

        private LiveTable<TCard>? session;
        private DealtRound[]? dealt; // the session's last two rounds, the latest first

        private TableAction[] ActionsOverridden()
        {
            var kind = openTable!(money.ToEngine(TrialBalance)).GetType();
            var overridden = kind.GetMethods()
                .Where(method => method.DeclaringType != typeof(LiveTable<TCard>))
                .Where(method => method.GetBaseDefinition().DeclaringType == typeof(LiveTable<TCard>))
                .Select(method => method.Name).ToHashSet();
            return Array.FindAll(
                Enum.GetValues<TableAction>(),
                action => action != TableAction.Stack && overridden.Contains(action.ToString()));
        }

        /// <summary>Null for "open".</summary>
        private TableAction? ActionOf(JsonElement step)
        {
            var asked = Optional(step, "do")?.ToString();
            if (asked == "open") return null;
            return Find(tableActions!, asked)
                ?? throw new Slip($"the action is '{asked}'; use open or one of {Listed(tableActions!.Select(Spelt))}");
        }

        private decimal Amount(JsonElement step, string key) => money.ToEngine(Needed(step, key).GetInt64());

        private TCard[][] StackedHands(JsonElement step) =>
            [.. Needed(step, "hands").EnumerateArray().Select(pack.Hand)];

        private T Unless<T>(T refused, Func<T> action)
        {
            try
            {
                return action();
            }
            catch (Exception error)
                when (error is not Slip && refusals.Exists(kind => kind.IsInstanceOfType(Unwrapped(error))))
            {
                return refused;
            }
        }

        /// <summary>Takes one action at the live table, and gives the table after it.</summary>
        private string Step(JsonElement step)
        {
            var action = ActionOf(step);
            if (action is null)
            {
                session = null; // if it cannot be opened, the last session must not go on in its place
                session = openTable!(Amount(step, "balance"));
            }
            if (session is null) throw new InvalidOperationException("no table is open");
            var allowed = action is null || Unless(false, Call(session, action.Value, step));
            var view = session.View() ?? throw new Slip("the table's View gave null");
            return Fields(
                ("refused", Flag(!allowed)), ("balance", money.Json(view.Balance)), ("meter", money.Json(view.Meter)),
                ("seats", Items((view.Seats ?? []).Select(SeatJson))), ("dealer", pack.Json(view.Dealer) ?? "null"),
                ("sent", SentJson(view.Sent)));
        }

        /// <summary>The step is read first, so that a slip in it cannot pass for the table's refusal.</summary>
        private Func<bool> Call(LiveTable<TCard> table, TableAction action, JsonElement step)
        {
            var seat = action is TableAction.Chip or TableAction.Play or TableAction.Fold
                ? Needed(step, "seat").GetInt32()
                : 0;
            if (action == TableAction.Chip)
            {
                var (wager, amount) = (money.Wager(Needed(step, "wager").ToString()), Amount(step, "amount"));
                return () => table.Chip(seat, wager, amount);
            }
            if (action == TableAction.Stack)
            {
                var (hands, dealer) = (StackedHands(step), pack.Hand(Needed(step, "dealer")));
                return () => table.Stack(hands, dealer);
            }
            return action switch
            {
                TableAction.Play => () => table.Play(seat),
                TableAction.Fold => () => table.Fold(seat),
                TableAction.Deal => table.Deal,
                TableAction.Undo => table.Undo,
                TableAction.Clear => table.Clear,
                TableAction.RepeatBets => table.RepeatBets,
                TableAction.RebetAndDeal => table.RebetAndDeal,
                TableAction.DoubleAndDeal => table.DoubleAndDeal,
                TableAction.NewBet => table.NewBet,
                _ => table.Void,
            };
        }

        private string SeatJson(Seat<TCard>? seat)
        {
            if (seat is null) return "null";
            if (seat.Bets.ContainsKey(Line.AnteBonus)) throw new Slip("AnteBonus is not a spot to bet on");
            var shown = Array.ConvertAll(Lines, spot => money.ToMinor(seat.Bets.GetValueOrDefault(spot)));
            if (seat.Result is not null && shown.All(stake => stake == 0)
                && money.Payouts.Any(each => each != Payout.Net))
            {
                throw new Slip("under this PayoutFormat a seat with a result must still show its bets");
            }
            return Fields(
                ("bets", seat.Bets.Count == 0
                    ? null
                    : Fields([.. seat.Bets.Select(bet => (Spelt(bet.Key), money.Json(bet.Value)))])),
                ("cards", pack.Json(seat.Cards)),
                ("result", seat.Result is { } paid ? money.Json(paid, shown) : null));
        }

        /// <summary>
        /// Passes one step to Deal or Decide, however wrong, and gives only what the game said to that step.
        /// </summary>
        private string ChiplessStep(JsonElement step)
        {
            if (ActionOf(step) is not { } action) return ReplyJson(StartSession(Amount(step, "balance")));
            if (dealt is null) throw new InvalidOperationException("no table is open");
            if (action == TableAction.Stack)
            {
                var (hands, dealer) = (StackedHands(step), pack.Hand(Needed(step, "dealer")));
                return ReplyJson(Said(() => stack!(hands, dealer)));
            }
            if (action == TableAction.Deal) return NewRound(money.Placed(step));
            var round = dealt.ElementAtOrDefault(Optional(step, "earlier")?.ValueKind == JsonValueKind.True ? 1 : 0);
            if (round is null) return ReplyJson(new() { Refused = true });
            var decision = action == TableAction.Play ? Decision.Play : Decision.Fold;
            var reply = Said(() => decide!(round.Handle, decision));
            if (reply.Refused) return ReplyJson(reply);
            round.Taken ??= decision;
            if (reply.Player is not null || reply.Round is not null)
            {
                throw new Slip("only deal gives 'player' and 'round'");
            }
            return ReplyJson(reply, round);
        }

        private string NewRound(decimal[] placed)
        {
            var bets = money.BetsOf(placed, null);
            var reply = Said(() => deal!(bets));
            if (reply.Refused) return ReplyJson(reply);
            dealt = [new(reply.Round, placed), .. dealt!.Take(1)];
            if (reply.Player is null) throw new Slip("deal must give the 'player' hand, or refuse");
            return ReplyJson(reply, dealt[0]);
        }

        private Reply<TCard> Said(Func<Reply<TCard>> call) =>
            Unless(new() { Refused = true }, call)
                ?? throw new Slip("Deal, Decide and Stack must give a Reply, not null");

        private Reply<TCard> StartSession(decimal balance)
        {
            var left = (dealt ?? []).Where(round => round.Placed[(int)Line.Ante] != 0 && round.Taken is null);
            dealt = null;
            foreach (var round in left)
            {
                try
                {
                    decide!(round.Handle, Decision.Fold);
                }
                catch (Exception)
                {
                    // That session is over, and is no longer judged.
                }
            }
            var reply = Said(() => new() { Balance = openSession?.Invoke(balance) });
            dealt = [];
            return reply;
        }

        private string ReplyJson(Reply<TCard> reply, DealtRound? round = null)
        {
            var seat = round is null ? "{}" : Fields(
                ("cards", pack.Json(reply.Player)),
                ("result", reply.Result is { } paid
                    ? money.Json(paid, Staked(round.Placed, round.Taken == Decision.Play))
                    : null));
            return Fields(
                ("refused", Flag(reply.Refused)), ("balance", money.Json(reply.Balance)),
                ("meter", money.Json(reply.Meter)),
                ("seats", seat == "{}" ? null : $"[{seat}]"),
                ("dealer", round is null ? null : pack.Json(reply.Dealer)),
                ("sent", SentJson(reply.Sent)));
        }

        private string? SentJson(object? sent)
        {
            try
            {
                return sent is null ? null : Opened(sent, 0);
            }
            catch (Exception error) when (error is not Slip)
            {
                throw new Slip($"Sent cannot be read ({Described(error)}); give the text or bytes that were sent");
            }
        }

        /// <summary>What was sent, as JSON. Objects are opened up, so that no card can hide in them.</summary>
        private string Opened(object? value, int depth)
        {
            if (depth > Deepest) throw new InvalidDataException($"it is nested over {Deepest} deep");
            string Inner(object? each) => Opened(each, depth + 1);
            return value switch
            {
                null => "null",
                bool truth => truth ? "true" : "false",
                string or char or StringBuilder or Delegate or MemberInfo => Quoted(Shown(value)),
                double or float when !double.IsFinite(Convert.ToDouble(value, Invariant)) => Quoted(Shown(value)),
                sbyte or byte or short or ushort or int or uint or long or ulong or float or double or decimal =>
                    Shown(value),
                JsonElement json => Inner(JsonNode.Parse(json.GetRawText())),
                JsonDocument json => Inner(json.RootElement),
                JsonNode json => json.ToJsonString(),
                MemoryStream bytes => Inner(bytes.ToArray()),
                Stream or TextReader or Task or HttpContent or HttpResponseMessage =>
                    throw new Slip($"Sent holds a {value.GetType().Name}; give the text or bytes in it"),
                _ when HasConverter(value.GetType()) => Inner(JsonSerializer.SerializeToNode(value, WithFields)),
                TCard card when pack.Recognise(card) is { } text => Quoted(text),
                IFormattable => Quoted(Shown(value)),
                Memory<byte> bytes => Inner(bytes.ToArray()),
                ReadOnlyMemory<byte> bytes => Inner(bytes.ToArray()),
                IEnumerable<byte> bytes and not IEnumerable<TCard> => Quoted(Utf8.GetString(bytes.ToArray())),
                IDictionary map when map.Keys.Cast<object>().All(key => key is not TCard || key is string or int) =>
                    Fields([.. map.Keys.Cast<object>().Select(key => (Escaped(Shown(key)), Inner(map[key])))]),
                IEnumerable items => Items(items.Cast<object?>().Select(Inner)),
                _ => Fields([.. SentMembers(value.GetType())
                    .Select(member => (Escaped(member.Name), Inner(ValueOf(member, value))))]),
            };
        }
    }

    private const string Ranks = "23456789TJQKA", Suits = "cdhs";
    private const int DeckSize = 52, DealerHands = 18_424, Deepest = 32;
    private const BindingFlags OwnMembers =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    private static readonly Line[] Lines = Enum.GetValues<Line>(), WithinAnte = [Line.Play, Line.AnteBonus];
    private static readonly TableAction[] ChiplessActions = [TableAction.Deal, TableAction.Play, TableAction.Fold];
    private static readonly UTF8Encoding Utf8 = new(encoderShouldEmitUTF8Identifier: false);
    private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    private static readonly Dictionary<Enum, string> Spellings = [];
    private static readonly Dictionary<Type, MemberInfo[]> SentMembersByType = [];
    private static readonly Dictionary<Type, bool> ConvertedTypes = [];
    private static readonly JsonSerializerOptions WithFields = new() { IncludeFields = true };

    static Kit()
    {
        var errors = new StreamWriter(Console.OpenStandardError(), Utf8) { AutoFlush = true };
        Console.SetError(errors);
        Console.SetOut(Console.Error);
        Console.SetIn(TextReader.Null);
    }

    /// <summary>What a settlement can give. It starts with the lines, in their order.</summary>
    internal enum Key
    {
        Ante, Play, AnteBonus, PairPlus, SixCardBonus, Prime, Progressive, Total, Net, Before, After, Envy, Meter,
    }

    [InlineArray((int)Key.Meter + 1)]
    private struct Amounts
    {
        private decimal first;
    }

    /// <summary>The adapter or the request is at fault, not the game: no case of the request is answered.</summary>
    private sealed class Slip(string message) : Exception(message);

    private sealed record DealtRound(object? Handle, decimal[] Placed)
    {
        public Decision? Taken { get; set; } // the first that the game accepted
    }

    /// <summary>
    /// Cards to the engine's form and back. The kit numbers them from 0 in the order 2c 2d 2h 2s 3c ... As.
    /// </summary>
    internal sealed class Pack<TCard>
    {
        public int SortSign;
        public bool FromBack;
        public string DealOrder = "pppddd";

        private readonly Func<int, int, TCard> make;
        private readonly Func<TCard, object>? identify;
        private readonly Dictionary<object, int> numbers = [];
        private readonly Dictionary<Type, FieldInfo[]> tellingFields = [];

        public Pack(Func<int, int, TCard> make, Func<TCard, object>? identify)
        {
            (this.make, this.identify) = (make, identify);
            var forms = Make([.. Enumerable.Range(0, DeckSize)]);
            for (var card = 0; card < DeckSize; card++)
            {
                var likeness = Likeness(forms[card]);
                if (!likeness.Equals(Likeness(Make([card])[0])))
                {
                    throw Unusable("two copies of one card differ; give a second function that identifies a card");
                }
                if (!numbers.TryAdd(likeness, card))
                {
                    throw Unusable("the 52 cards cannot be told apart; mend how they are made, "
                        + "or give a second function that identifies one");
                }
            }
            if (forms.All(form => IsFixed(form!.GetType(), copied: typeof(TCard).IsValueType))) Shared = forms;
        }

        /// <summary>
        /// The 52 cards, if the engine cannot change one. Otherwise each is made anew for every hand.
        /// </summary>
        public TCard[]? Shared { get; }

        public TCard[] Make(int[] cards)
        {
            var made = new TCard[cards.Length];
            for (var i = 0; i < made.Length; i++)
            {
                made[i] = Shared is null ? make(cards[i] / 4 + 2, cards[i] % 4) : Shared[cards[i]];
            }
            return made;
        }

        public TCard[] Hand(JsonElement text) => Make(Parse(text));

        public int[] Parse(JsonElement pair, int place) =>
            pair.ValueKind == JsonValueKind.Array && pair.GetArrayLength() == 2
                ? Parse(pair[place])
                : throw new Slip($"{pair} is not two hands");

        public int[] Parse(JsonElement json)
        {
            var (text, hand) = (json.ToString(), new int[3]);
            for (var i = 0; i < 3; i++)
            {
                var (rank, suit) = text.Length == 6
                    ? (Ranks.IndexOf(text[2 * i]), Suits.IndexOf(text[2 * i + 1]))
                    : (-1, -1);
                hand[i] = rank >= 0 && suit >= 0
                    ? rank * 4 + suit
                    : throw new Slip($"'{text}' is not a hand of three cards");
            }
            return Sorted(hand);
        }

        public int[] Sorted(int[] hand)
        {
            if (SortSign != 0) Array.Sort(hand);
            if (SortSign < 0) Array.Reverse(hand);
            return hand;
        }

        public TCard[] Stacked(int[] player, int[] dealer)
        {
            int[][] piles = [player, dealer, CardsLeft([.. player, .. dealer])];
            var (taken, deck) = (new int[3], new int[DeckSize]);
            for (var i = 0; i < DeckSize; i++)
            {
                var pile = i < DealOrder.Length ? "pdx".IndexOf(DealOrder[i]) : 2;
                deck[FromBack ? DeckSize - 1 - i : i] = piles[pile][taken[pile]++];
            }
            return Make(deck);
        }

        /// <summary>Null if there are no cards.</summary>
        public string? Json(IEnumerable<TCard>? cards) =>
            cards is not null && Text(cards.Select(NumberOf)) is { Length: > 0 } text ? $"\"{text}\"" : null;

        public string DeckJson(IEnumerable<TCard> deck) => Json(FromBack ? deck.Reverse() : deck) ?? "\"\"";

        /// <summary>The card that an object is, or null. An array only looks like one.</summary>
        public string? Recognise(TCard value)
        {
            try
            {
                return value is not Array && numbers.TryGetValue(Likeness(value), out var card) ? Text([card]) : null;
            }
            catch (Exception)
            {
                return null; // identify may throw anything on a card that is face down
            }
        }

        private int NumberOf(TCard card) => card is not null && numbers.TryGetValue(Likeness(card), out var number)
            ? number
            : throw new InvalidDataException($"{Shown(card)} is not one of the 52 cards as the adapter declares them; "
                + "a card that holds more than its rank and suit needs a function that identifies it");

        /// <summary>What two copies of a card share, even when their class defines no equality.</summary>
        private object Likeness(TCard card)
        {
            var key = identify is null ? card! : identify(card);
            if (key is Array parts) return Chained(parts.Cast<object?>());
            if (!tellingFields.TryGetValue(key.GetType(), out var fields))
            {
                var kind = key.GetType();
                var hasEquality = kind.GetMethod(nameof(Equals), [typeof(object)])!.DeclaringType != typeof(object)
                    && kind.GetMethod(nameof(GetHashCode), [])!.DeclaringType != typeof(object);
                tellingFields[kind] = fields = hasEquality ? [] : [.. FieldsOf(kind)];
            }
            return fields.Length == 0 ? key : Chained(ValuesOf(fields, key));
        }

        private static IEnumerable<object?> ValuesOf(FieldInfo[] fields, object owner) =>
            fields.Select(each => each.GetValue(owner));

        private static object Chained(IEnumerable<object?> values) =>
            values.Aggregate((object)0, (chain, value) => (chain, value));

        private static bool IsFixed(Type kind, bool copied, int depth = 0) =>
            kind.IsPrimitive || kind.IsEnum || kind == typeof(string)
            || !kind.IsArray && depth < 3 && (depth == 0 || kind.IsSealed) && FieldsOf(kind).All(each =>
                (copied || each.IsInitOnly) && IsFixed(each.FieldType, each.FieldType.IsValueType, depth + 1));
    }

    /// <summary>
    /// Stakes to the engine's units, and its settlements to net wins in minor units. Stakes are held by Line.
    /// </summary>
    private sealed class Money
    {
        public readonly Payout[] Payouts = new Payout[Lines.Length];
        public Line[] Wagers = [], AnteIncludes = [];
        public int MinorUnits = 1;
        public bool Floats;

        public Line Wager(string key) =>
            Find(Wagers, key)
                ?? throw new Slip($"the adapter's wagers are {Listed(Wagers)}, but there is a bet on {key}");

        public decimal[] Placed(JsonElement request)
        {
            var placed = new decimal[Lines.Length];
            foreach (var bet in Needed(request, "bets").EnumerateObject())
            {
                placed[(int)Wager(bet.Name)] = bet.Value.GetInt64();
            }
            return placed;
        }

        public Bets BetsOf(decimal[] placed, string? decision) =>
            new(Array.ConvertAll(Staked(placed, decision != "fold"), ToEngine), decision);

        /// <summary>5.50 and not 5.5: an engine may round to the scale that it is given.</summary>
        public decimal ToEngine(decimal minor) =>
            minor / MinorUnits + new decimal(0, 0, 0, false, (byte)Math.Log10(MinorUnits));

        public decimal ToMinor(decimal amount)
        {
            var minor = amount * MinorUnits;
            var off = Math.Abs(minor - decimal.Round(minor));
            // 0.1 * 3 misses 0.3 in a double's last bits. That much is forgiven, and no more.
            if (Floats && off <= Math.Clamp(Math.Abs(minor) / (1L << 49), 1e-6m, 1e-3m)) return decimal.Round(minor);
            // Taking a stake from it would round so fine a fraction away.
            return off is 0 or > 1e-12m ? minor : throw NotWhole(minor);
        }

        public string? Json(decimal? amount) => amount is { } given ? Number(ToMinor(given)) : null;

        public string Json(Settlement paid, decimal[] stakes)
        {
            if (paid.Total is { } total)
            {
                var others =
                    Enum.GetValues<Key>().Where(key => key is not (Key.Total or Key.Meter) && paid.Has(key)).ToArray();
                if (others.Length == 0)
                {
                    return Fields(("net", Number(NetOfTotal(total, stakes))), ("meter", Json(paid.Meter)));
                }
                throw new Slip(
                    $"a settlement with a Total has nothing else but a Meter; this has {Listed(others.Select(Spelt))}");
            }
            if (paid.Has(Key.Before) != paid.Has(Key.After) || paid.Has(Key.Net) && paid.Has(Key.After))
            {
                throw new Slip("a settlement gives the wallet as 'net', or as both 'before' and 'after'");
            }
            var wallet = paid is { Before: { } before, After: { } after }
                ? Number(ToMinor(after) - ToMinor(before))
                : Json(paid.Net);
            var lines = wallet is not null && Lines.All(line => paid[line] is null) ? [] : Lines;
            return Fields(
            [
                .. lines.Where(line => paid[line] is not null || stakes[(int)line] != 0)
                    .Select(line => (Spelt(line), Number(Net(paid[line] ?? 0, stakes[(int)line], Payouts[(int)line])))),
                ("envy", Json(paid.Envy)), ("meter", Json(paid.Meter)), ("net", wallet),
                ("ante_includes", AnteIncludes.Length == 0 ? null : Names(AnteIncludes)),
            ]);
        }

        private decimal NetOfTotal(decimal total, decimal[] stakes)
        {
            var formats = Payouts.Where((_, line) => stakes[line] != 0).ToList();
            if (formats.Distinct().Count() > 1 || formats.Contains(Payout.Profit) && formats.Count > 1)
            {
                throw new Slip("under this PayoutFormat one total hides which stakes were lost; give lines");
            }
            return Net(total, stakes.Sum(), formats.FirstOrDefault());
        }

        private decimal Net(decimal paid, decimal stake, Payout format)
        {
            if (paid == Push) return 0;
            var amount = ToMinor(paid);
            return format == Payout.Returned || format == Payout.Profit && amount == 0 ? amount - stake : amount;
        }
    }

    /// <summary>One settlement as JSON, and its character in the index of the sweep that last met it.</summary>
    private sealed class Outcome(in Settlement paid, string json, Outcome? next)
    {
        public readonly Settlement Paid = paid;
        public readonly string Json = json;
        public readonly Outcome? Next = next; // in the same slot
        public SweepIndex? MarkedIn;
        public char Mark;
    }

    /// <summary>Millions of deals share a few settlements under one set of stakes, so each is encoded once.</summary>
    private sealed class Outcomes(Money money, decimal[] stakes)
    {
        private const int MostKept = 1024;

        private readonly Outcome?[] slots = new Outcome?[byte.MaxValue + 1];
        private Outcome? last;
        private int kept;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Outcome Of(ref Settlement paid)
        {
            if (paid.Has(Key.After)) paid.ForgetBalance();
            return last is not null && paid.Same(last.Paid) ? last : last = Search(paid);
        }

        [MethodImpl(MethodImplOptions.NoInlining)] // keeps the sweep's loop small
        private Outcome Search(in Settlement paid)
        {
            var slot = paid.Slot();
            for (var known = slots[slot]; known is not null; known = known.Next)
            {
                if (paid.Same(known.Paid)) return known;
            }
            var outcome = new Outcome(paid, money.Json(paid, stakes), slots[slot]);
            if (kept < MostKept) (slots[slot], kept) = (outcome, kept + 1);
            return outcome;
        }
    }

    /// <summary>The outcomes of one player's hand against every dealer hand that it leaves.</summary>
    private sealed class SweepIndex
    {
        private const int MostOutcomes = 64; // what the index can name

        private readonly List<string> settlements = [];
        private readonly char[] marks = new char[DealerHands];
        private int done;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Add(Outcome outcome)
        {
            if (outcome.MarkedIn != this) Mark(outcome);
            marks[done++] = outcome.Mark;
        }

        public string NextDealer(int[] left) => Text(
            (from a in left from b in left where a < b from c in left where b < c select new[] { a, b, c })
                .ElementAt(done));

        public string Json() =>
            $"{{\"outcomes\":{Items(settlements)},\"index\":\"{new string(marks).Replace("\\", "\\\\")}\"}}";

        private void Mark(Outcome outcome)
        {
            if (!settlements.Contains(outcome.Json)) settlements.Add(outcome.Json);
            if (settlements.Count > MostOutcomes)
            {
                throw new InvalidDataException($"over {MostOutcomes} different settlements");
            }
            (outcome.Mark, outcome.MarkedIn) = ((char)('0' + settlements.IndexOf(outcome.Json)), this);
        }
    }

    // Checking declarations

    private static Slip Unusable(string why)
    {
        Console.Error.WriteLine($"The adapter cannot be used: {why}");
        Environment.Exit(1);
        return new(why);
    }

    private static T OrUnusable<T>(string what, Func<T> action)
    {
        try
        {
            return action();
        }
        catch (Exception error)
        {
            throw Unusable($"{what} threw {Described(error)}");
        }
    }

    private static T[] AllOf<T>(string what, T[] values, IEnumerable<T> choices) =>
        values.Except(choices).ToArray() is [var odd, ..]
            ? throw Unusable($"{what} is {odd}; use one of {Listed(choices)}")
            : [.. values.Distinct()];

    private static T Defined<T>(T value) where T : struct, Enum =>
        AllOf($"a Kit.{typeof(T).Name}", [value], Enum.GetValues<T>())[0];

    private static int Positive(int value, [CallerMemberName] string name = "") =>
        value >= 1 ? value : throw Unusable($"{name} must be 1 or more");

    /// <summary>The tuple lets null be a code.</summary>
    private static Dictionary<ValueTuple<TCode>, T> Meanings<TCode, T>((TCode Code, T Meaning)[] codes)
        where T : struct, Enum =>
        OrUnusable("listing the codes", () => codes.ToDictionary(
            each => ValueTuple.Create(each.Code), each => Defined(each.Meaning)));

    /// <summary>For each word, the enum's member with one of the names that the word's commas part.</summary>
    private static T[] Members<T>(string words) where T : struct, Enum => Array.ConvertAll(words.Split(' '), word =>
    {
        var names = word.Split(',');
        var found =
            names.SelectMany(name => Enum.GetNames<T>().Where(member => Bare(member) == Bare(name))).FirstOrDefault();
        return Enum.Parse<T>(
            found ?? throw Unusable($"{typeof(T).Name} has no member {names[0]}; use Kit.Cards, and map it yourself"));
    });

    // Cards, categories and stakes

    private static string Bare(string name) =>
        string.Concat(name.Where(letter => letter is not ('_' or '-') && !char.IsWhiteSpace(letter)))
            .ToUpperInvariant();

    private static Category CategoryNamed(object? label)
    {
        foreach (var category in Enum.GetValues<Category>())
        {
            if (Bare(category.ToString()) == Bare(Shown(label))) return category;
        }
        throw new InvalidDataException(
            $"{Shown(label)} is not a category; if the engine means one, give Classify its code");
    }

    private static string Text(IEnumerable<int> cards)
    {
        var text = new StringBuilder();
        foreach (var card in cards) text.Append(Ranks[card / 4]).Append(Suits[card % 4]);
        return text.ToString();
    }

    private static int[] CardsLeft(int[] dealt)
    {
        var taken = 0UL;
        foreach (var card in dealt) taken |= 1UL << card;
        if (BitOperations.PopCount(taken) != dealt.Length) throw new Slip("a case holds the same card twice");
        var left = new int[DeckSize - dealt.Length];
        for (int card = 0, count = 0; card < DeckSize; card++)
        {
            if ((taken >> card & 1) == 0) left[count++] = card;
        }
        return left;
    }

    /// <summary>The bets with the Play bet, if it was made.</summary>
    private static decimal[] Staked(decimal[] placed, bool played)
    {
        decimal[] stakes = [.. placed];
        stakes[(int)Line.Play] = played ? placed[(int)Line.Ante] : 0;
        return stakes;
    }

    // The engine's objects and errors

    private static IEnumerable<T> Inherited<T>(Type? kind, Func<Type, T[]> declared) =>
        kind is null ? [] : declared(kind).Concat(Inherited(kind.BaseType, declared));

    private static IEnumerable<FieldInfo> FieldsOf(Type kind) => Inherited(kind, each => each.GetFields(OwnMembers));

    /// <summary>What a serialiser would write. An object that shows it nothing is opened whole.</summary>
    private static MemberInfo[] SentMembers(Type kind)
    {
        if (SentMembersByType.TryGetValue(kind, out var known)) return known;
        var shown = Inherited(kind, each => each.GetMembers(OwnMembers)).Where(member => member switch
        {
            FieldInfo each => each.IsPublic || IsIncluded(each),
            PropertyInfo { GetMethod: { } getter, PropertyType.IsByRefLike: false } each =>
                getter.GetParameters().Length == 0 && (getter.IsPublic || IsIncluded(each)),
            _ => false,
        }).DistinctBy(member => member.Name).ToArray();
        if (shown.Length == 0) shown = [.. FieldsOf(kind)];
        return SentMembersByType[kind] = Array.FindAll(shown, member => !IsIgnored(member));
    }

    /// <summary>Whether code of the engine's says what is written. On an enum, it only spells the name.</summary>
    private static bool HasConverter(Type kind)
    {
        if (ConvertedTypes.TryGetValue(kind, out var known)) return known;
        var marks = Inherited(kind, each => each.GetMembers(OwnMembers)).Append(kind)
            .Select(member => (member, type: member switch
            {
                FieldInfo each => each.FieldType,
                PropertyInfo each => each.PropertyType,
                _ => member == kind ? kind : null,
            }))
            .Where(each => each.type is not null && !(Nullable.GetUnderlyingType(each.type) ?? each.type).IsEnum)
            .SelectMany(each => each.member.GetCustomAttributes())
            .Where(mark => mark is JsonConverterAttribute || mark.GetType().Name == "JsonConverterAttribute").ToList();
        return ConvertedTypes[kind] = marks.TrueForAll(mark => mark is JsonConverterAttribute)
            ? marks.Count > 0
            : throw new Slip($"Sent holds a {kind.Name}, whose converter the kit cannot run; give the text sent");
    }

    // By name, so that Newtonsoft's attributes count too.
    private static bool IsIncluded(MemberInfo member) => member.GetCustomAttributes().Any(mark =>
        mark.GetType().Name is "JsonIncludeAttribute" or "JsonPropertyAttribute" or "DataMemberAttribute");

    private static bool IsIgnored(MemberInfo member) =>
        member.GetCustomAttributes().Any(mark => mark is JsonIgnoreAttribute ignore
            ? ignore.Condition == JsonIgnoreCondition.Always
            : mark.GetType().Name is "JsonIgnoreAttribute" or "IgnoreDataMemberAttribute");

    private static object? ValueOf(MemberInfo member, object owner) =>
        member is FieldInfo each ? each.GetValue(owner) : ((PropertyInfo)member).GetValue(owner);

    private static T Awaited<T>(Task<T> task) => task.GetAwaiter().GetResult();

    private static Exception Unwrapped(Exception error) =>
        error is AggregateException { InnerExceptions: [var only] } ? Unwrapped(only) : error;

    private static string Described(Exception error)
    {
        static string One(Exception each)
        {
            try
            {
                return $"{each.GetType().Name}: {each.Message}";
            }
            catch (Exception) // Message is the engine's code too
            {
                return each.GetType().Name;
            }
        }
        error = Unwrapped(error);
        var text = One(error) + (error.InnerException is { } cause ? $", caused by {One(cause)}" : "");
        return text[..Math.Min(text.Length, 500)];
    }

    /// <summary>The result of a case on which the engine threw.</summary>
    private static string Failure(string place, Exception error)
    {
        var file = error.GetBaseException() is FileNotFoundException missing ? missing.FileName : null;
        if (file is not null && file.Contains(", PublicKeyToken="))
        {
            throw new Slip($"the adapter's folder lacks the assembly {file}");
        }
        return Fields(("error", Quoted(place + Described(error))));
    }

    // JSON. Nothing here may depend on the culture, which the engine is free to set.

    private static JsonElement? Optional(JsonElement json, string key) =>
        json.ValueKind == JsonValueKind.Object && json.TryGetProperty(key, out var value)
            && value.ValueKind != JsonValueKind.Null
            ? value
            : null;

    private static JsonElement Needed(JsonElement json, string key) =>
        Optional(json, key) ?? throw new Slip($"the request cannot be read: {key} is missing");

    /// <summary>A member's name in the protocol: pair_plus for PairPlus.</summary>
    private static string Spelt<T>(T member) where T : struct, Enum => Spellings.TryGetValue(member, out var known)
        ? known
        : Spellings[member] = string.Concat(member.ToString().Select((letter, place) =>
            (place > 0 && char.IsUpper(letter) ? "_" : "") + char.ToLowerInvariant(letter)));

    private static T? Find<T>(T[] members, string? spelling) where T : struct, Enum =>
        members.Where(member => Spelt(member) == spelling).Cast<T?>().FirstOrDefault();

    private static string Shown(object? value) => value is null ? "null" : Convert.ToString(value, Invariant) ?? "";

    private static string Listed<T>(IEnumerable<T> values) => string.Join(", ", values);

    private static string? Flag(bool isSet) => isSet ? "true" : null;

    private static string Number(decimal amount)
    {
        if (decimal.IsInteger(amount)) return decimal.Truncate(amount).ToString(Invariant);
        // A JSON reader would round this fraction away.
        return double.IsInteger((double)amount) ? throw NotWhole(amount) : amount.ToString(Invariant);
    }

    private static ArithmeticException NotWhole(decimal minor) =>
        new($"{Shown(minor)} is not a whole number of minor units");

    /// <summary>
    /// In ASCII. Encoding replaces a lone surrogate, for which a strict reader would refuse the whole reply.
    /// </summary>
    private static string Escaped(string text) => JsonEncodedText.Encode(Utf8.GetBytes(text)).Value;

    private static string Quoted(string text) => $"\"{Escaped(text)}\"";

    private static string Items(IEnumerable<string> json) => $"[{string.Join(',', json)}]";

    private static string Names<T>(T[] members) where T : struct, Enum =>
        Items(members.Select(member => Quoted(Spelt(member))));

    /// <summary>Joins values that are JSON already, leaving out those that are null.</summary>
    private static string Fields(params (string Key, string? Json)[] fields) =>
        "{" + string.Join(',', from each in fields where each.Json is not null select $"\"{each.Key}\":{each.Json}")
        + "}";
}
