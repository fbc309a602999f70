/* Answers the requests that tests/generators/dealers.py describes. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#define IS(word, text) (strcmp(word, text) == 0)

static char generator[32], source[32];
static uint32_t state;
static double span; /* of the last output */
static int deck[52];

static void seed(void) {
    long long value = IS(source, "seconds")       ? time(NULL)
                      : IS(source, "seconds+pid") ? time(NULL) + getpid()
                      : IS(source, "seconds^pid") ? time(NULL) ^ getpid()
                                                  : atoll(source);
    srand(value);
    srand48(value);
    state = IS(generator, "minstd") ? (uint64_t)value % 2147483647 : (uint32_t)value;
}

static uint32_t next(void) {
    span = 0x1p31;
    if (IS(generator, "rand")) return rand();
    if (IS(generator, "random")) return random();
    if (IS(generator, "rand48")) return lrand48();
    if (IS(generator, "sample31")) return state = (state * 1103515245 + 12345) & 0x7fffffff;
    if (IS(generator, "randu")) return state = state * 65539 & 0x7fffffff;
    if (IS(generator, "minstd")) return state = (uint64_t)state * 48271 % 2147483647;
    span = 0x1p15;
    if (IS(generator, "sample")) return (state = state * 1103515245 + 12345) / 65536 % 32768;
    if (IS(generator, "microsoft")) return (state = state * 214013 + 2531011) >> 16 & 0x7fff;
    if (IS(generator, "borland")) return (state = state * 22695477 + 1) >> 16 & 0x7fff;
    span = 0x1p32;
    if (IS(generator, "sample32")) return state = state * 1103515245 + 12345;
    if (IS(generator, "delphi")) return state = state * 134775813 + 1;
    if (IS(generator, "recipes")) return state = state * 1664525 + 1013904223;
    if (IS(generator, "vax")) return state = state * 69069 + 1;
    if (IS(generator, "getrandom") && getrandom(&state, sizeof state, 0) == sizeof state) return state;
    abort();
}

static int below(const char *scaling, int bound) {
    if (IS(scaling, "drand48")) return drand48() * bound;
    uint32_t value = next();
    if (IS(scaling, "%")) return value % bound;
    if (IS(scaling, ">>16%")) return (value >> 16) % bound;
    if (IS(scaling, "scaled")) return value / span * bound;
    if (IS(scaling, "buckets")) return value / ((uint32_t)(span - 1) / bound + 1);
    abort();
}

static void swap(int i, int j) {
    int card = deck[i];
    deck[i] = deck[j];
    deck[j] = card;
}

static void reset(void) {
    for (int i = 0; i < 52; i++) deck[i] = i;
}

int main(void) {
    char line[200], loop[32], scaling[32], habit[32];
    for (int count; fgets(line, sizeof line, stdin); puts(""), fflush(stdout)) {
        if (sscanf(line, "seed %31s %31s", generator, source) == 2) {
            seed();
            reset();
        } else if (sscanf(line, "outputs %d", &count) == 1) {
            while (count--) printf("%u ", next());
        } else if (sscanf(line, "deal %d %31s %31s %31s", &count, loop, scaling, habit) == 4) {
            while (count--) {
                if (IS(habit, "reseeded")) seed();
                if (!IS(habit, "kept")) reset();
                if (IS(loop, "down")) for (int i = 51; i > 0; i--) swap(i, below(scaling, i + 1));
                if (IS(loop, "up")) for (int i = 0; i < 51; i++) swap(i, i + below(scaling, 52 - i));
                if (IS(loop, "growing")) for (int i = 0; i < 52; i++) swap(i, below(scaling, i + 1));
                for (int i = 0; i < 52; i++) printf("%d ", deck[i]);
            }
        }
    }
}
