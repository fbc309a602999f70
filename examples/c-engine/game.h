/* Three Card Stud, by lookup tables. It knows nothing of the audit. */
#ifndef GAME_H
#define GAME_H

#include <stdbool.h>
#include <stdint.h>

enum { DECK = 52 };
typedef uint8_t Card; /* rank * 4 + suit, from the two of clubs to the ace of spades */
typedef enum { HIGH_CARD, PAIR, FLUSH, STRAIGHT, THREE_OF_A_KIND, STRAIGHT_FLUSH } Category;

typedef struct {
    int64_t ante, pair_plus;
    bool plays;
} Bets;

/* The player's net win on each line, in minor units. */
typedef struct {
    int64_t ante, play, ante_bonus, pair_plus;
} Settlement;

void build_tables(void); /* once, before anything else */
int strength(const Card hand[3]); /* the greater is the better hand */
Category category(const Card hand[3]);
bool qualifies(const Card dealer[3]);
Settlement settle(const Card player[3], const Card dealer[3], const Bets *bets);
void shuffle(Card deck[DECK]);

#endif
