/* The C example's settle() on every deal, played, with no audit around it.
 *
 *     cc -O2 benchmarks/bare/bare.c examples/c-engine/game.c -o bare
 *
 * Prints the number of deals and the player's net win over them, so that no work can be optimised away.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../../examples/c-engine/game.h"

static int64_t deals;

static int64_t against_every_dealer(const Card player[3], const Bets *bets) {
    Card rest[DECK];
    int left = 0;
    for (Card card = 0; card < DECK; card++)
        if (!memchr(player, card, 3)) rest[left++] = card;
    int64_t net = 0, settled = 0;
    for (int a = 0; a < left; a++)
        for (int b = a + 1; b < left; b++)
            for (int c = b + 1; c < left; c++, settled++) {
                Settlement won = settle(player, (Card[]){rest[a], rest[b], rest[c]}, bets);
                net += won.ante + won.play + won.ante_bonus + won.pair_plus;
            }
    deals += settled;
    return net;
}

int main(void) {
    const Bets bets = {.ante = 500, .pair_plus = 700, .plays = true};
    int64_t net = 0;
    build_tables();
    for (Card a = 0; a < DECK; a++)
        for (Card b = a + 1; b < DECK; b++)
            for (Card c = b + 1; c < DECK; c++) net += against_every_dealer((Card[]){a, b, c}, &bets);
    printf("%" PRId64 " deals, net %" PRId64 "\n", deals, net);
    return 0;
}
