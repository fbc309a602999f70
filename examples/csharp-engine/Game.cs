using System;
using System.Linq;
using System.Security.Cryptography;

namespace Studio;

public enum Rank : byte { Two = 2, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Ace }

public enum Suit : byte { Spades, Hearts, Diamonds, Clubs }

public enum HandType { HighCard, Pair, Flush, Straight, ThreeOfAKind, StraightFlush }

public readonly record struct Card(Rank Rank, Suit Suit);

/// <summary>The net win on each line, in dollars.</summary>
public readonly record struct Winnings(decimal Ante, decimal Play, decimal AnteBonus, decimal PairPlus);

public sealed record Round(Card[] Player, Card[] Dealer, Winnings Winnings);

/// <summary>A small engine for three-card-stud.</summary>
public static class Game
{
    private static readonly decimal[] AnteBonusOdds = [0, 0, 0, 1, 4, 5], PairPlusOdds = [-1, 1, 3, 6, 30, 40];
    private static readonly int QueenHigh = Score(HandType.HighCard, (int)Rank.Queen);
    private static readonly Card[] NewDeck =
        [.. from suit in Enum.GetValues<Suit>() from rank in Enum.GetValues<Rank>() select new Card(rank, suit)];

    public static HandType Classify(Card[] hand) => (HandType)(Score(hand) >> 12);

    public static bool Qualifies(Card[] dealer) => Score(dealer) >= QueenHigh;

    /// <summary>The better hand has the higher score.</summary>
    public static int Score(Card[] hand)
    {
        int a = (int)hand[0].Rank, b = (int)hand[1].Rank, c = (int)hand[2].Rank;
        int high = Math.Max(a, Math.Max(b, c)), low = Math.Min(a, Math.Min(b, c)), middle = a + b + c - high - low;
        if (high == low) return Score(HandType.ThreeOfAKind, high);
        if (middle == high) return Score(HandType.Pair, middle, low);
        if (middle == low) return Score(HandType.Pair, middle, high);
        var suited = hand[0].Suit == hand[1].Suit && hand[1].Suit == hand[2].Suit;
        var aceLow = high == (int)Rank.Ace && middle == (int)Rank.Three;
        if (aceLow || high - low == 2)
        {
            return Score(suited ? HandType.StraightFlush : HandType.Straight, aceLow ? middle : high);
        }
        return Score(suited ? HandType.Flush : HandType.HighCard, high, middle, low);
    }

    public static Winnings Settle(Card[] player, Card[] dealer, decimal ante, decimal pairPlus, bool folded)
    {
        int mine = Score(player), theirs = Score(dealer);
        var side = pairPlus * PairPlusOdds[mine >> 12];
        if (folded) return new(-ante, 0, 0, side);
        var bonus = ante * AnteBonusOdds[mine >> 12];
        if (theirs < QueenHigh) return new(ante, 0, bonus, side);
        var showdown = mine > theirs ? ante : mine < theirs ? -ante : 0;
        return new(showdown, showdown, bonus, side);
    }

    public static Card[] Shuffle()
    {
        Card[] deck = [.. NewDeck];
        RandomNumberGenerator.Shuffle<Card>(deck);
        return deck;
    }

    public static Round PlayRound(decimal ante, decimal pairPlus, bool folded)
    {
        var deck = Shuffle();
        Card[] player = deck[..3], dealer = deck[3..6];
        return new(player, dealer, Settle(player, dealer, ante, pairPlus, folded));
    }

    private static int Score(HandType type, int first, int second = 0, int third = 0) =>
        (int)type << 12 | first << 8 | second << 4 | third;
}
