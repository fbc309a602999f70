using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using static Tcpverify.Kit;

/// <summary>The adapters that test_every_kit.py describes, for the C# kit.</summary>
static class Scenarios
{
    private enum Kind { MiniRoyal }

    private static void Main(string[] args)
    {
        // Numbers are written as in Sweden, and the protocol must not notice.
        CultureInfo.CurrentCulture =
            new("") { NumberFormat = { NumberDecimalSeparator = ",", NegativeSign = "\u2212" } };
        var name = args[0];
        WithText(name)?.Serve();
        WithNumbers(name)?.Serve();
        WithObjects(name)?.Serve();
        OnlyCSharp.Serve(name);
    }

    private static Adapter<string>? WithText(string name) => name switch
    {
        "hello" => Paying().Name("Caf\u00e9").Version("2").Stakes(500, 1_000_000).MaxBatch(9).Strength(Top),
        "cards-Td" => Expecting(Plain(), "Td", "As", "2c"),
        "cards-10D" => Expecting(TextCards("10D"), "10D", "AS", "2C"),
        "cards-D10" => Expecting(TextCards("D10"), "D10", "SA", "C2"),
        "cards-symbols" => Expecting(TextCards("10\u2666"), "10\u2666", "A\u2660", "2\u2663"),
        "ascending" => Expecting(Plain(), "2c", "Td", "As").SortHands(),
        "descending" => Expecting(Plain(), "As", "Td", "2c").SortHands(descending: true),
        "strength" => Plain().Strength(Top),
        "strength-lower" => Plain().Strength(hand => (0, -Top(hand))).LowerIsBetter(),
        "difference" => Plain().Compare((a, b) => (Top(a) - Top(b)) / 8.0),
        "difference-lower" => Plain().Compare((a, b) => Top(b) - Top(a)).LowerIsBetter(),
        "dealer-first" => Plain().Compare((dealer, player) => Top(player) - Top(dealer)).DealerFirst(),
        "result-codes" => Plain().Compare(
            (a, b) => Top(a) > Top(b) ? 1 : Top(a) < Top(b) ? 2 : 0,
            (0, Winner.Tie), (1, Winner.First), (2, Winner.Second)),
        "beats" => Plain().Beats((a, b) => Top(a) > Top(b)),
        "beats-dealer-first" => Plain().Beats((dealer, player) => Top(player) > Top(dealer)).DealerFirst(),
        "categories" => Categories(),
        "net" => Paying(
            _ => new() { Ante = 110.0m, Play = -110 },
            _ => new() { Ante = 110, Net = 7 },
            _ => new() { Total = -290 },
            _ => new() { Before = 1000, After = 710 },
            _ => new() { Before = 710, After = 430 },
            // A settlement cannot be null, nor a decimal NaN, so here it is the adapter's casts that throw.
            _ => (Settlement)default(Settlement?)!,
            bets => new() { Total = (decimal)((double)bets.Ante * double.NaN) },
            _ => new() { After = 5 },
            // A misspelt line does not compile; the slip that C# allows is a line beside a total.
            _ => new() { Total = 5, AnteBonus = 5 }),
        "returned" => Paying(
            _ => new() { Ante = 220, Play = 110 },
            _ => new() { AnteBonus = 5 },
            _ => new() { Total = 330 },
            _ => new() { Net = 330 }).PayoutFormat(Payout.Returned),
        "profit" => Paying(_ => new() { Ante = 110, Play = Push, PairPlus = 0 }, _ => new() { Total = 0 })
            .PayoutFormat(Payout.Profit),
        "pair-plus-returned" =>
            Paying(_ => new() { Ante = 110, PairPlus = 140 }).PayoutFormat(Payout.Returned, Line.PairPlus),
        "one-figure" => Paying(_ => new() { Ante = 330, PairPlus = 0 }).AnteIncludes(Line.Play, Line.AnteBonus),
        "float" => Paying(
            bets => new() { Total = (decimal)((double)bets.Ante * 3 + (double)bets.PairPlus) },
            _ => new() { Before = 0, After = (decimal)(1e6 - 1.1 - 1.1 - 0.7 - 1e6) }, // noise that the cast keeps
            bets => new() { Total = (decimal)((double)bets.PairPlus * 0.95) },
            _ => new() { Total = (decimal)1.100001 }).MinorUnits(100).FloatMoney(),
        "decimal" => Paying(
            bets => new() { Total = bets.Ante },
            _ => new() { Total = 0.1155m },
            _ => new() { Total = 5.00000000000000000001m }).MinorUnits(1000),
        "stacked-deck" => Staking().DealOrder("xpdpdpd").DealFromBack().PayoutFormat(Payout.Returned)
            .SettleDeck((deck, _) => new() { Total = IsStacked(deck) ? 0 : 1 }),
        "rounds" => Rounds(),
        "bad-habits" => Staking().Settle(SettleRudely),
        "pair" => Pair().Wagers(Line.Ante, Line.PairPlus),
        "pair-sessions" => Pair().Wagers(Line.Ante, Line.PairPlus).OpenSessionAsync(EchoGame.OpenSession),
        "pair-declared" => Pair().Wagers(Line.Ante, Line.PairPlus).Strength(Top),
        "pair-no-decide" => Staking().Deal(new EchoGame().Deal),
        "pair-wrapped" => Wrapping(),
        "pair-no-wagers" => Pair(),
        "jackpot" => Jackpot.Engine().SetMeter(Jackpot.SetMeter).Decides(),
        "jackpot-fixed" => Jackpot.Engine(),
        "jackpot-table" => Jackpot.StackingTable(),
        "jackpot-table-with-deal" => Jackpot.StackingTable().TableBets(Betting.WithDeal),
        "jackpot-table-undeclared" => Jackpot.Table(),
        "jackpot-pair" => Jackpot.Pair().Stack((hands, dealer) => new() { Refused = !Jackpot.Keep(hands, dealer) }),
        "jackpot-pair-unstacked" => Jackpot.Pair(),
        "own-names" => Paying(_ => new() { Ante = 110 }).SetMeter(Jackpot.SetMeter).Decides(),
        "no-functions" => Plain(),
        "no-wagers" => Plain().Settle((_, _, _) => new()),
        "same-suits" => Cards((rank, suit) => $"{rank}{"ccdd"[suit]}"),
        _ => null,
    };

    private static Adapter<int>? WithNumbers(string name) => name switch
    {
        "cards-rank-major" => Expecting(NumberCards(Layout.RankMajor), 33, 51, 0),
        "cards-suit-major" => Expecting(NumberCards(Layout.SuitMajor), 21, 51, 0),
        "cards-ace-first" => Expecting(NumberCards(Layout.SuitMajorAceFirst), 22, 39, 1),
        "cards-spades-first" => Expecting(Cards((rank, suit) => (3 - suit) * 13 + rank - 2), 34, 12, 39),
        "sweep" => NumberCards(Layout.RankMajor).Wagers(Line.Ante, Line.PairPlus).Settle(SettleByNumber),
        _ => null,
    };

    private static Adapter<Card>? WithObjects(string name) => name switch
    {
        "card-objects" => Changing(Cards(Card.Of)),
        "card-reader" => Changing(Cards(Card.Of, card => card.Rank + card.Suit)),
        "table" => Table().PayoutFormat(Payout.Returned).TableSeats(3),
        "table-controls" => Table().OpenTable(balance => new FullTable(balance)),
        "table-declared" => Table().OpenTable(balance => new FullTable(balance))
            .TableActions(TableAction.Chip, TableAction.Deal, TableAction.Play, TableAction.Fold, TableAction.Void),
        "table-with-deal" => Table().TableBets(Betting.WithDeal),
        "table-by-chip" => Table().TableBets(Betting.ByChip),
        "table-bets-later" => Table().TableBets((Betting)2),
        "table-no-fold" => Table().TableActions(TableAction.Chip, TableAction.Deal, TableAction.Play),
        "pair-and-table" => Table().Deal(_ => new()).Decide((_, _) => new()),
        _ => null,
    };

    public static Adapter<string> Plain() => TextCards("Td");

    public static Adapter<string> Staking() => Plain().Wagers(Line.Ante, Line.PairPlus);

    public static Adapter<string> Paying(params Func<Bets, Settlement>[] payments)
    {
        var waiting = new Queue<Func<Bets, Settlement>>(payments);
        return Staking().Settle((_, _, bets) => waiting.Dequeue()(bets));
    }

    public static Adapter<T> Expecting<T>(Adapter<T> kit, params T[] expected) =>
        kit.Qualifies(hand => hand.AsEnumerable().SequenceEqual(expected)).Shuffle(() => expected);

    private static Adapter<Card> Table() => Cards(Card.Of).Wagers(Line.Ante, Line.PairPlus).MinorUnits(100)
        .OpenTable(balance => new ShortTable(balance)).RefusesBy<ArgumentException>();

    private static Adapter<string> Pair()
    {
        var game = new EchoGame();
        return TextCards("10D").MinorUnits(100).PayoutFormat(Payout.Returned).RefusesBy<ArgumentException>()
            .Deal(game.Deal).DecideAsync(game.Decide);
    }

    private static Adapter<string> Wrapping()
    {
        var hole = "4h"u8.ToArray();
        var sent = new Queue<object[]>(
        [
            [new MemoryStream(hole), new ArraySegment<byte>(hole), new { hole }],
            [new BufferedStream(new MemoryStream(hole))],
            [Task.FromResult(hole)],
        ]);
        return Pair().Wagers(Line.Ante).Deal(_ => new() { Refused = true, Sent = sent.Dequeue() });
    }

    private static Adapter<Card> Changing(Adapter<Card> kit)
    {
        var decks = new Queue<Card[]>([[Card.Of(14, 2), Card.Of(2, 0)], [Card.Of(15, 0)]]);
        return kit.Qualifies(hand => ++hand[0].Rank == 11).Shuffle(decks.Dequeue);
    }

    private static int Top(string[] hand) => hand[0][0] - '0';

    private static Adapter<string> Categories()
    {
        var labels =
            new Queue<object?>(["Straight Flush", Kind.MiniRoyal, 7, null, "trips", "Spade Royal", "THREE_ACES"]);
        return Plain().Classify<object?>(_ => labels.Dequeue(), (7, Category.ThreeOfAKind), (null, Category.HighCard));
    }

    private static bool IsStacked(string[] deck) =>
        deck.Length == 52 && deck.Distinct().Count() == 52 && deck[45..51] is ["5h", "2c", "4h", "As", "3h", "Td"];

    private static Adapter<string> Rounds()
    {
        string[] player = ["As", "Td", "2c"];
        var rounds = new Queue<Round<string>>(
        [
            new() { Player = player, Folded = true, Result = new() { Total = 0 } },
            new() { Player = player, Dealer = ["3h", "4h", "5h"], Result = new() { Total = 0 } },
        ]);
        return Staking().PayoutFormat(Payout.Returned).PlayRound(_ => rounds.Dequeue());
    }

    private static Settlement SettleByNumber(int[] p, int[] d, Bets bets)
    {
        if (p[0] == 0 && d[2] == 50) throw new InvalidOperationException("no");
        var ante = (p[0] + d[0] + 3 * d[1] + 7 * d[2]) % (p[0] == 1 ? 65 : 64);
        Array.Reverse(p);
        Array.Reverse(d);
        return new() { Ante = ante };
    }

    private static Settlement SettleRudely(string[] player, string[] dealer, Bets bets)
    {
        Console.Write("{\"id\": 1, \"results\": []}\nunfinished");
        if (Console.ReadLine() is not null) throw new InvalidOperationException("standard input is not empty");
        if (player[0] == "9c") throw new InvalidOperationException("gone");
        var cards = player.Concat(dealer).Count(card => card is not null);
        Array.Clear(player);
        Array.Clear(dealer);
        return new() { Total = bets.Ante + cards };
    }
}

sealed class Card
{
    public int Rank { get; set; }
    public required string Suit { get; init; }

    public static Card Of(int rank, int suit) =>
        new() { Rank = rank, Suit = new[] { "clubs", "diamonds", "hearts", "spades" }[suit] };
}
