using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Threading.Tasks;
using static Scenarios;
using static Tcpverify.Kit;

/// <summary>The adapters that test_csharp_kit.py describes.</summary>
static class OnlyCSharp
{
    private const string Absent = "Acme, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null";

    private enum Rank { Ace = 1, Deuce, Three, Four, Five, Six, Seven, Eight, Nine, TEN, Jack, Queen, King, Joker }

    private enum Suit { Spade, Heart, Diamond, Club }

    private enum Farbe { Kreuz, Karo, Herz, Pik }

    private sealed record Face(Rank Rank, Suit Suit);

    private sealed class Message(Face card)
    {
        [JsonInclude] internal Face Marked = card;
        internal Face Unmarked = card;

        [JsonIgnore] public Face Ignored => Marked;
        [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)] public Face Sometimes => Marked;
        public Suit Trumps => Suit.Club;
    }

    private sealed class Shut(Face card)
    {
        internal readonly Face Inside = card;
    }

    private sealed class Writing<T> : JsonConverter<T>
    {
        public override T Read(ref Utf8JsonReader reader, Type kind, JsonSerializerOptions options) => default!;

        public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
            writer.WriteStringValue(value is Face ? "??" : "Td");
    }

    [JsonConverter(typeof(Writing<Telling>))]
    private sealed record Telling(int Round);

    private sealed record Masking([property: JsonConverter(typeof(Writing<Face>))] Face Hole);

    private sealed record Contract(
        [property: IgnoreDataMember] Face Hole, Face Up,
        [property: JsonConverter(typeof(JsonStringEnumConverter))] Suit Trumps);

    private sealed class Speechless : Exception
    {
        public override string Message => throw new NotSupportedException();
    }

    public static void Serve(string name)
    {
        Face ten = new(Rank.TEN, Suit.Diamond);
        switch (name)
        {
            case "enums":
                Expecting(Faces(), ten, new(Rank.Ace, Suit.Spade), new(Rank.Deuce, Suit.Club)).Serve();
                break;
            case "foreign-enums":
                EnumCards((Rank rank, Farbe suit) => (rank, suit)).Serve();
                break;
            case "unordered":
                Plain().Strength(hand => new[] { 1 }).Serve();
                break;
            case "boolean":
                Plain().Compare((_, _) => true).Serve();
                break;
            case "scores":
                var scores = new Queue<double>([double.NaN, 1, 2]);
                Plain().Strength(_ => scores.Dequeue()).Serve();
                break;
            case "thirds":
                Paying(
                    bets => new() { Ante = bets.Ante.Scale },
                    _ => new() { Ante = 1m / 3 * 3 },
                    _ => new() { Before = 1000, After = 1m / 3 * 3 })
                        .MinorUnits(100).PayoutFormat(Payout.Returned).Serve();
                break;
            case "errors":
                Paying(
                    _ => Task.FromException<Settlement>(new TimeoutException("late", new IOException("cut"))).Result,
                    _ => throw new Speechless(),
                    _ => throw new FileNotFoundException("no pay table", "pays.json"),
                    _ => new() { Ante = Assembly.Load(Absent).GetTypes().Length }).Serve();
                break;
            case "sent":
                object[] sent =
                [
                    new Message(ten), new Shut(ten), JsonDocument.Parse("{\n\"hole\": [\"3h\"]\n}"),
                    new Dictionary<Face, bool> { [ten] = true },
                    new Dictionary<string, double> { ["a\"b"] = -0.5, ["c"] = double.NaN },
                    new ReadOnlyMemory<byte>("4h"u8.ToArray()),
                    new Telling(1), new Masking(ten), new Contract(ten, ten, Suit.Club),
                ];
                Faces().Wagers(Line.Ante).Deal(_ => new() { Refused = true, Sent = sent })
                    .Decide((_, _) => new()).Serve();
                break;
            case "changed-cards":
                Cards(Card.Of).Wagers(Line.Ante, Line.PairPlus).SortHands(descending: true)
                    .Settle((player, dealer, _) => new() { Ante = player[0].Rank++, Play = dealer[0].Rank++ }).Serve();
                break;
            case "wallet":
                var balance = 0m;
                Staking().Settle((_, dealer, _) =>
                    new() { Before = balance, After = balance += dealer.Count(card => card[0] == 'K') }).Serve();
                break;
        }
        throw new ArgumentException($"no scenario {name}");
    }

    private static Adapter<Face> Faces() => EnumCards((Rank rank, Suit suit) => new Face(rank, suit));
}
