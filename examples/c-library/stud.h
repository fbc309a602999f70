/* The C interface of a Three Card Stud library. It knows nothing of the audit. */
#ifndef STUD_H
#define STUD_H

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#define STUD_API __declspec(dllexport)
#else
#define STUD_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { STUD_OK, STUD_BAD_CARD, STUD_BAD_STAKE } StudStatus;
typedef enum { STUD_FOLD, STUD_PLAY } StudDecision;
typedef enum { STUD_HIGH_CARD, STUD_PAIR, STUD_FLUSH, STUD_STRAIGHT, STUD_TRIPS, STUD_STRAIGHT_FLUSH } StudCategory;

typedef uint8_t StudCard; /* rank * 4 + suit, from the two of clubs to the ace of spades */

typedef struct {
    StudCategory category;
    int32_t strength; /* the greater is the better hand */
    bool qualifies;   /* as a dealer's hand */
} StudRank;

/* Money is in minor units. */
typedef struct {
    int64_t ante, pair_plus;
    StudDecision decision;
} StudBets;

/* The player's net win on each line. */
typedef struct {
    int64_t ante, play, ante_bonus, pair_plus;
} StudWins;

STUD_API StudStatus stud_init(void); /* once, before anything else */
STUD_API StudStatus stud_rank(const StudCard hand[3], StudRank *rank);
STUD_API StudStatus stud_settle(const StudCard player[3], const StudCard dealer[3], const StudBets *bets, StudWins *wins);
STUD_API StudStatus stud_shuffle(StudCard deck[52]);

#ifdef __cplusplus
}
#endif

#endif
