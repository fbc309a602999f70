using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using static Tcpverify.Kit;

/// <summary>The game that test_deal_and_decide.py describes.</summary>
sealed class EchoGame
{
    private static readonly string[] Player = ["AH", "2C", "10S"], Dealer = ["3H", "4H", "5H"];

    private int rounds;
    private List<string> heard = [];

    public static async Task<decimal?> OpenSession(decimal balance)
    {
        await Task.Yield();
        if (balance == 0) throw new InvalidOperationException("closed");
        if (balance > 100) throw new ArgumentException("too rich");
        return balance > 1 ? balance + 1 : null;
    }

    public Reply<string> Deal(Bets bets)
    {
        if (bets.Ante == 7) return new() { Refused = true };
        if (bets.Ante == 8) throw new InvalidOperationException("jammed \ud83d");
        if (bets.Ante == 9) return new();
        var sent = new { bets = new[] { bets.Ante, bets.PairPlus }, heard };
        Reply<string> reply = new() { Player = Player, Round = ++rounds, Sent = sent };
        heard = [];
        if (bets.Ante == 0) (reply.Dealer, reply.Balance, reply.Result) = (Dealer, 0, new() { Total = 3 });
        return reply;
    }

    public async Task<Reply<string>> Decide(object? round, Decision decision)
    {
        await Task.Yield();
        heard.Add($"{(decision == Decision.Fold ? "fold" : "play")} {round}");
        return round switch
        {
            2 when decision == Decision.Fold => throw new ArgumentException("not now"),
            3 => new()
            {
                Refused = true, Balance = 2, Sent = "\udc00 \ud83c\udca1 \\ud800", Result = new() { Total = 1 },
            },
            4 => throw new InvalidOperationException("jammed"),
            5 => new() { Player = Player },
            _ => new() { Dealer = Dealer, Balance = 0.3m, Result = new() { Ante = 2.2m } },
        };
    }
}
