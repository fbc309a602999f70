// Answers the requests that tests/generators/dealers.py describes.
using System;
using System.Linq;
using System.Security.Cryptography;
using System.Text;

string generator = "", source = "";
Random random = null;
int[] deck = Enumerable.Range(0, 52).ToArray();

// Returns the time in nanoseconds, if it read a fine clock.
string Seed()
{
    var now = DateTime.UtcNow;
    long value = source switch
    {
        "TickCount" => Environment.TickCount,
        "Ticks" => now.Ticks,
        _ => long.Parse(source),
    };
    random = new Random(generator == "masked" ? (int)(value & int.MaxValue) : (int)value);
    return source == "Ticks" ? ((now - DateTime.UnixEpoch).Ticks * 100).ToString() : "";
}

int Below(string scaling, int bound) => scaling switch
{
    "Next" => random.Next(bound),
    "NextDouble" => (int)(random.NextDouble() * bound),
    "%" => random.Next() % bound,
    "GetInt32" => RandomNumberGenerator.GetInt32(bound),
    _ => throw new ArgumentException(scaling),
};

void Shuffle(string loop, string scaling)
{
    if (loop == "Shuffle") random.Shuffle(deck);
    if (loop == "OrderBy") deck = deck.OrderBy(card => random.Next()).ToArray();
    if (loop == "down")
        for (int i = 51; i > 0; i--)
        {
            int j = Below(scaling, i + 1);
            (deck[i], deck[j]) = (deck[j], deck[i]);
        }
}

while (Console.ReadLine()?.Split(' ') is string[] words)
{
    var answer = new StringBuilder();
    if (words[0] == "seed")
    {
        (generator, source) = (words[1], words[2]);
        answer.Append(Seed());
        Array.Sort(deck);
    }
    else
        for (int left = int.Parse(words[1]); left > 0; left--)
        {
            if (words[0] == "outputs")
            {
                answer.Append(random.Next()).Append(' ');
                continue;
            }
            if (words[4] == "reseeded") Seed();
            if (words[4] != "kept") Array.Sort(deck);
            Shuffle(words[2], words[3]);
            answer.AppendJoin(' ', deck).Append(' ');
        }
    Console.WriteLine(answer.ToString());
}
