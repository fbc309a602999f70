using System;
using static Tcpverify.Kit;

/// <summary>The game that test_progressive.py describes.</summary>
sealed class Jackpot : LiveTable<string>
{
    private static decimal meter = 7;
    private static string[][]? stacked;

    private Seat<string>[] seats = [];

    public static Adapter<string> Engine() => Declared().Settle(Settle).PlayRound(PlayRound);

    public static Adapter<string> Table() => Declared().OpenTable(_ => new Jackpot());

    public static Adapter<string> StackingTable() =>
        Table().TableActions(TableAction.Chip, TableAction.Deal, TableAction.Play, TableAction.Fold, TableAction.Stack);

    public static Adapter<string> Pair() => Declared()
        .Deal(_ => new() { Player = stacked![0], Meter = 7.25m, Sent = stacked })
        .Decide((_, _) => new() { Meter = 0, Result = new() { Envy = 25, Meter = 7.25m } });

    public static void SetMeter(decimal amount) =>
        meter = amount >= 1 ? amount : throw new ArgumentException("below the seed");

    public static bool Keep(string[][] hands, string[] dealer)
    {
        stacked = hands.Length <= 2 ? [.. hands, dealer] : throw new ArgumentException("too many hands");
        return true;
    }

    public override View<string> View() => new() { Balance = 1, Meter = 7.25m, Seats = seats, Sent = stacked };

    public override bool Chip(int seat, Line wager, decimal amount)
    {
        seats = [new() { Bets = { [wager] = amount }, Result = new() { Envy = 25, Meter = 7 } }];
        return true;
    }

    public override bool Stack(string[][] hands, string[] dealer) => Keep(hands, dealer);
    public override bool Deal() => true;
    public override bool Play(int seat) => true;
    public override bool Fold(int seat) => true;

    private static Adapter<string> Declared() => TextCards("10D").Wagers(Line.Ante, Line.Progressive)
        .MinorUnits(100).PayoutFormat(Payout.Returned).RefusesBy<ArgumentException>();

    private static Settlement Settle(string[] player, string[] dealer, Bets bets) => player[0] switch
    {
        "AS" => new() { Progressive = meter, Meter = meter },
        "KS" => new() { Total = 25, Meter = meter },
        _ => new() { Envy = dealer[0] == "2C" ? 0.25m : 1 },
    };

    private static Round<string> PlayRound(Bets bets) => new()
    {
        Player = ["AS", "KS", "QS"],
        Result = new() { Ante = 0, Meter = ++meter },
        Folded = bets.Auto && bets.Ante < 3 ? bets.Ante == 2 : null,
    };
}
