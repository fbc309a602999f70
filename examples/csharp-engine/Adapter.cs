// Puts Game.cs on the C# kit. No rule of the game lives here.
//   dotnet build examples/csharp-engine -c Release -o build/csharp
//   tcpverify audit -- dotnet build/csharp/Adapter.dll
using Studio;
using Tcpverify;

Kit.EnumCards((Rank rank, Suit suit) => new Card(rank, suit))
    .Name("Example C# engine").Version("1.0.0").Wagers(Kit.Line.Ante, Kit.Line.PairPlus).MinorUnits(100)
    .Classify(Game.Classify).Strength(Game.Score).Qualifies(Game.Qualifies).Shuffle(Game.Shuffle)
    .Settle((player, dealer, bets) => Lines(Game.Settle(player, dealer, bets.Ante, bets.PairPlus, bets.Folded)))
    .PlayRound(bets =>
    {
        var round = Game.PlayRound(bets.Ante, bets.PairPlus, bets.Folded);
        return new() { Player = round.Player, Dealer = round.Dealer, Result = Lines(round.Winnings) };
    })
    .Serve();

static Kit.Settlement Lines(Winnings won) =>
    new() { Ante = won.Ante, Play = won.Play, AnteBonus = won.AnteBonus, PairPlus = won.PairPlus };
