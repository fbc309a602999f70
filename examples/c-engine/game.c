#define _DEFAULT_SOURCE /* for getentropy */
#define _CRT_RAND_S     /* for rand_s, on Windows */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>
#ifdef _WIN32
static int getentropy(uint8_t *bytes, size_t count) {
    for (unsigned random; count; bytes[--count] = (uint8_t)random)
        if (rand_s(&random)) return -1;
    return 0;
}
#elif defined(__APPLE__)
#include <sys/random.h>
#else
#include <unistd.h>
#endif

enum { TWO = 0, THREE = 1, QUEEN = 10, ACE = 12, CATEGORY_SHIFT = 12 };

static const int ANTE_BONUS[] = {0, 0, 0, 1, 4, 5};
static const int PAIR_PLUS[] = {-1, 1, 3, 6, 30, 40};
/* By whether the dealer qualifies, then by whether the player's hand is worse, equal or better. */
static const int ANTE[2][3] = {{1, 1, 1}, {-1, 0, 1}};
static const int PLAY[2][3] = {{0, 0, 0}, {-1, 0, 1}};

static uint16_t strengths[DECK][DECK][DECK]; /* in any order of the cards, so that play never sorts */

static int pack(Category kind, int first, int second, int third) {
    return (int)kind << CATEGORY_SHIFT | first << 8 | second << 4 | third;
}

static int evaluate(int a, int b, int c) {
    if (a < b) return evaluate(b, a, c);
    if (b < c) return evaluate(a, c, b);
    int high = a / 4, middle = b / 4, low = c / 4;
    bool suited = a % 4 == b % 4 && b % 4 == c % 4;
    if (high == low) return pack(THREE_OF_A_KIND, high, 0, 0);
    if (high == middle || middle == low) return pack(PAIR, middle, high == middle ? low : high, 0);
    bool ace_low = high == ACE && middle == THREE && low == TWO;
    if (ace_low || high - low == 2) return pack(suited ? STRAIGHT_FLUSH : STRAIGHT, ace_low ? THREE : high, 0, 0);
    return pack(suited ? FLUSH : HIGH_CARD, high, middle, low);
}

void build_tables(void) {
    for (int a = 0; a < DECK; a++)
        for (int b = 0; b < DECK; b++)
            for (int c = 0; c < DECK; c++) strengths[a][b][c] = (uint16_t)evaluate(a, b, c);
}

int strength(const Card hand[3]) { return strengths[hand[0]][hand[1]][hand[2]]; }

Category category(const Card hand[3]) { return (Category)(strength(hand) >> CATEGORY_SHIFT); }

bool qualifies(const Card dealer[3]) { return strength(dealer) >= pack(HIGH_CARD, QUEEN, 0, 0); }

Settlement settle(const Card player[3], const Card dealer[3], const Bets *bets) {
    Category kind = category(player);
    int64_t ante = bets->ante, pair_plus = bets->pair_plus * PAIR_PLUS[kind];
    if (!bets->plays) return (Settlement){-ante, 0, 0, pair_plus};
    int mine = strength(player), theirs = strength(dealer);
    int opened = qualifies(dealer), showdown = (mine >= theirs) + (mine > theirs);
    return (Settlement){ante * ANTE[opened][showdown], ante * PLAY[opened][showdown], ante * ANTE_BONUS[kind], pair_plus};
}

static int random_byte(void) {
    static uint8_t pool[256];
    static size_t left;
    if (!left) {
        if (getentropy(pool, sizeof pool)) {
            perror("getentropy");
            exit(1);
        }
        left = sizeof pool;
    }
    return pool[--left];
}

static int random_below(int bound) {
    int fair = 256 - 256 % bound, byte; /* bytes from here up would favour the low numbers */
    do byte = random_byte();
    while (byte >= fair);
    return byte % bound;
}

void shuffle(Card deck[DECK]) {
    for (int i = 0; i < DECK; i++) deck[i] = (Card)i;
    for (int i = DECK - 1; i > 0; i--) {
        int j = random_below(i + 1);
        Card card = deck[i];
        deck[i] = deck[j];
        deck[j] = card;
    }
}
