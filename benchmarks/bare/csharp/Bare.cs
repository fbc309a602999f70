// The C# example's own loop over every deal, with no kit and no audit. Prints the deals and their net win in cents.
//   dotnet build benchmarks/bare/csharp -c Release -o build/csharp-bare
//   dotnet build/csharp-bare/Bare.dll [N]     takes every Nth player hand
using System;
using System.Linq;
using Studio;

const decimal Ante = 5.00m, PairPlus = 7.00m;

Card[] deck = [.. from rank in Enum.GetValues<Rank>() from suit in Enum.GetValues<Suit>() select new Card(rank, suit)];
var every = args.Length > 0 ? int.Parse(args[0]) : 1;
long hands = 0, deals = 0;
decimal net = 0;
for (var a = 0; a < 52; a++)
{
    for (var b = a + 1; b < 52; b++)
    {
        for (var c = b + 1; c < 52; c++)
        {
            if (hands++ % every != 0) continue;
            Card[] player = [deck[a], deck[b], deck[c]];
            net += AgainstEveryDealer(player, [.. deck.Except(player)]);
            deals += 18_424;
        }
    }
}
Console.WriteLine(FormattableString.Invariant($"{deals} {net * 100:0}"));

static decimal AgainstEveryDealer(Card[] player, Card[] left)
{
    decimal net = 0;
    for (var i = 0; i < left.Length; i++)
    {
        for (var j = i + 1; j < left.Length; j++)
        {
            for (var k = j + 1; k < left.Length; k++)
            {
                var won = Game.Settle(player, [left[i], left[j], left[k]], Ante, PairPlus, folded: false);
                net += won.Ante + won.Play + won.AnteBonus + won.PairPlus;
            }
        }
    }
    return net;
}
