using System;
using static Tcpverify.Kit;

/// <summary>The tables that test_live_tables.py describes.</summary>
class ShortTable(decimal opening) : LiveTable<Card>
{
    private View<Card> shown =
        new() { Balance = opening != 0 ? opening : throw new InvalidOperationException("closed") };

    public override View<Card> View() => shown;

    public override bool Chip(int seat, Line wager, decimal amount) => amount > 0 && Show(new()
    {
        Balance = shown.Balance - amount,
        Seats = [.. new Seat<Card>?[seat], new() { Bets = { [wager] = amount } }],
    });

    public override bool Deal()
    {
        Card[] hand = [Card.Of(14, 2), Card.Of(2, 0), Card.Of(10, 3)];
        var sent = new { hand, note = new { hole = Card.Of(3, 2) }, odds = new[] { 5, 1 }, raw = "4h"u8.ToArray() };
        return Show(new() { Balance = 1, Seats = [new() { Cards = hand }], Sent = sent });
    }

    public override bool Play(int seat) => seat > 0 ? throw new ArgumentOutOfRangeException(nameof(seat)) : Show(new()
    {
        Balance = 0.3m,
        Dealer = [Card.Of(3, 2), Card.Of(4, 2), Card.Of(5, 2)],
        Seats =
            [new() { Bets = { [Line.Ante] = 1.1m, [Line.Play] = 1.1m }, Result = new() { Ante = 2.2m, Play = 1.1m } }],
    });

    public override bool Fold(int seat) => seat > 0
        ? throw new InvalidOperationException("jammed")
        : Show(new() { Balance = 1, Seats = [new() { Result = new() { Total = -2 } }] });

    protected bool Show(View<Card> next)
    {
        shown = next;
        return true;
    }
}

sealed class FullTable(decimal opening) : ShortTable(opening)
{
    public override bool Undo() => Note("undo");
    public override bool Clear() => Note("clear");
    public override bool RepeatBets() => Note("repeat_bets");
    public override bool RebetAndDeal() => Note("rebet_and_deal");
    public override bool DoubleAndDeal() => Note("double_and_deal");
    public override bool NewBet() => Note("new_bet");
    public override bool Void() => Note("void");

    private bool Note(string action) => Show(new() { Balance = 1, Sent = action });
}
