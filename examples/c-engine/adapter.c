/* The raw protocol (docs/protocol.md) around game.c.
 *
 *     cc -O2 *.c -o engine && tcpverify audit -- ./engine
 *
 * The audit's requests hold no escapes and no key twice, so a search for each key reads them.
 */
#define _POSIX_C_SOURCE 200809L /* for getline */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game.h"

enum { DEALER_HANDS = 18424, MOST_OUTCOMES = 64, HASH_BITS = 10 };

static const char RANKS[] = "23456789TJQKA", SUITS[] = "cdhs";
static const char *const CATEGORIES[] = {"high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"};

/* Reading */

static const char *value_of(const char *request, const char *quoted_key) {
    const char *at = strstr(request, quoted_key);
    if (!at) return "";
    at += strlen(quoted_key);
    return at + strspn(at, ": ");
}

static int64_t number(const char *request, const char *key) { return strtoll(value_of(request, key), NULL, 10); }

static bool starts(const char *text, const char *prefix) { return !strncmp(text, prefix, strlen(prefix)); }

/* Reads the next hand of `cases`, and moves past it. False at the end of the list. */
static bool read_hand(const char **cases, Card hand[3]) {
    const char *at = strchr(*cases, '"');
    if (!at++) return false;
    for (int i = 0; i < 3; i++, at += 2) {
        const char *rank = at[0] ? strchr(RANKS, at[0]) : NULL;
        const char *suit = rank && at[1] ? strchr(SUITS, at[1]) : NULL;
        if (!suit) return false;
        hand[i] = (Card)((rank - RANKS) * 4 + (suit - SUITS));
    }
    *cases = at + 1;
    return *at == '"';
}

/* Writing */

static void print_cards(const Card *cards, int count) {
    char text[2 * DECK];
    for (int i = 0; i < count; i++) {
        text[2 * i] = RANKS[cards[i] / 4];
        text[2 * i + 1] = SUITS[cards[i] % 4];
    }
    printf("\"%.*s\"", 2 * count, text);
}

static void print_settlement(Settlement won) {
    printf("{\"ante\":%" PRId64 ",\"play\":%" PRId64 ",\"ante_bonus\":%" PRId64 ",\"pair_plus\":%" PRId64 "}",
           won.ante, won.play, won.ante_bonus, won.pair_plus);
}

/* The ops. Each prints the result of one case: no cards, one hand, or two hands in a row. */

static void answer_classify(const Card *hand, const Bets *bets) {
    (void)bets;
    printf("\"%s\"", CATEGORIES[category(hand)]);
}

static void answer_compare(const Card *hands, const Bets *bets) {
    (void)bets;
    int lead = strength(hands) - strength(hands + 3);
    printf("%d", (lead > 0) - (lead < 0));
}

static void answer_qualifies(const Card *dealer, const Bets *bets) {
    (void)bets;
    fputs(qualifies(dealer) ? "true" : "false", stdout);
}

static void answer_settle(const Card *hands, const Bets *bets) { print_settlement(settle(hands, hands + 3, bets)); }

static bool same(const Settlement *a, const Settlement *b) {
    return !((a->ante ^ b->ante) | (a->play ^ b->play) | (a->ante_bonus ^ b->ante_bonus) | (a->pair_plus ^ b->pair_plus));
}

/* Every deal goes through settle(): a sweep that took a short cut would not test the game. */
static void answer_sweep(const Card *player, const Bets *bets) {
    Card rest[DECK];
    int left = 0;
    for (Card card = 0; card < DECK; card++)
        if (!memchr(player, card, 3)) rest[left++] = card;

    Settlement outcomes[MOST_OUTCOMES + 1] = {{0}};
    uint8_t guesses[1 << HASH_BITS] = {0}; /* by hash, since a search on each deal costs more than the deal */
    char index[DEALER_HANDS];
    int known = 0, deals = 0;
    for (int a = 0; a < left; a++)
        for (int b = a + 1; b < left; b++)
            for (int c = b + 1; c < left; c++) {
                Settlement won = settle(player, (Card[]){rest[a], rest[b], rest[c]}, bets);
                uint8_t *guess = &guesses[(uint64_t)(won.ante + 2 * won.play) * 0x9E3779B97F4A7C15u >> (64 - HASH_BITS)];
                if (!known || !same(&won, &outcomes[*guess])) {
                    outcomes[known] = won;
                    for (*guess = 0; !same(&won, &outcomes[*guess]);) ++*guess;
                    if (*guess == known && ++known > MOST_OUTCOMES) {
                        fputs("{\"error\":\"over 64 different settlements for one hand\"}", stdout);
                        return;
                    }
                }
                index[deals++] = (char)('0' + *guess);
            }

    fputs("{\"outcomes\":[", stdout);
    for (int i = 0; i < known; i++) {
        if (i) putchar(',');
        print_settlement(outcomes[i]);
    }
    fputs("],\"index\":\"", stdout);
    const char *from = index, *end = index + deals;
    for (const char *backslash; (backslash = memchr(from, '\\', (size_t)(end - from))); from = backslash + 1)
        printf("%.*s\\\\", (int)(backslash - from), from);
    fwrite(from, 1, (size_t)(end - from), stdout);
    fputs("\"}", stdout);
}

static void answer_shuffle(const Card *none, const Bets *bets) {
    (void)none, (void)bets;
    Card deck[DECK];
    shuffle(deck);
    print_cards(deck, DECK);
}

static void answer_rounds(const Card *none, const Bets *bets) {
    (void)none;
    Card deck[DECK];
    shuffle(deck);
    fputs("{\"player\":", stdout);
    print_cards(deck, 3);
    fputs(",\"dealer\":", stdout);
    print_cards(deck + 3, 3);
    fputs(",\"result\":", stdout);
    answer_settle(deck, bets);
    putchar('}');
}

typedef struct {
    const char *quoted_name;
    int hands; /* in a case; with none, the request gives a `count` */
    void (*answer)(const Card *, const Bets *);
} Op;

static const Op OPS[] = {
    {"\"classify\"", 1, answer_classify}, {"\"compare\"", 2, answer_compare}, {"\"qualifies\"", 1, answer_qualifies},
    {"\"settle\"", 2, answer_settle},     {"\"sweep\"", 1, answer_sweep},     {"\"shuffle\"", 0, answer_shuffle},
    {"\"rounds\"", 0, answer_rounds},
};
static const Op *const END_OF_OPS = OPS + sizeof OPS / sizeof *OPS;

static void print_hello(void) {
    fputs("\"protocol\":1,\"name\":\"C example\",\"version\":\"1.0\",\"wagers\":[\"ante\",\"pair_plus\"],\"ops\":[", stdout);
    for (const Op *op = OPS; op < END_OF_OPS; op++) printf("%s%s", op == OPS ? "" : ",", op->quoted_name);
    putchar(']');
}

static void print_results(const Op *op, const char *request) {
    Bets bets = {
        .ante = number(request, "\"ante\""),
        .pair_plus = number(request, "\"pair_plus\""),
        .plays = starts(value_of(request, "\"decision\""), "\"play\""),
    };
    const char *cases = value_of(request, "\"cases\"");
    int64_t count = number(request, "\"count\"");
    Card cards[6] = {0};
    fputs("\"results\":[", stdout);
    for (int64_t done = 0; op->hands ? read_hand(&cases, cards) : done < count; done++) {
        if (op->hands == 2 && !read_hand(&cases, cards + 3)) break;
        if (done) putchar(',');
        op->answer(cards, &bets);
    }
    putchar(']');
}

int main(void) {
    static char buffer[1 << 18];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    build_tables();
    char *request = NULL;
    size_t room = 0;
    while (getline(&request, &room, stdin) > 0) {
        const char *name = value_of(request, "\"op\"");
        const Op *op = OPS;
        while (op < END_OF_OPS && !starts(name, op->quoted_name)) op++;
        printf("{\"id\":%" PRId64 ",", number(request, "\"id\""));
        if (op < END_OF_OPS) print_results(op, request);
        else if (starts(name, "\"hello\"")) print_hello();
        else fputs("\"error\":\"unknown op\"", stdout);
        puts("}");
        fflush(stdout);
    }
    free(request);
    return 0;
}
