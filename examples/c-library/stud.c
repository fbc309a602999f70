/* Puts the game of ../c-engine behind stud.h. */
#include "stud.h"

#include "../c-engine/game.h"

static bool is_hand(const StudCard hand[3]) { return hand[0] < DECK && hand[1] < DECK && hand[2] < DECK; }

StudStatus stud_init(void) {
    build_tables();
    return STUD_OK;
}

StudStatus stud_rank(const StudCard hand[3], StudRank *rank) {
    if (!is_hand(hand)) return STUD_BAD_CARD;
    *rank = (StudRank){(StudCategory)category(hand), strength(hand), qualifies(hand)};
    return STUD_OK;
}

StudStatus stud_settle(const StudCard player[3], const StudCard dealer[3], const StudBets *bets, StudWins *wins) {
    if (!is_hand(player) || !is_hand(dealer)) return STUD_BAD_CARD;
    if (bets->ante < 0 || bets->pair_plus < 0) return STUD_BAD_STAKE;
    Settlement won = settle(player, dealer, &(Bets){bets->ante, bets->pair_plus, bets->decision == STUD_PLAY});
    *wins = (StudWins){won.ante, won.play, won.ante_bonus, won.pair_plus};
    return STUD_OK;
}

StudStatus stud_shuffle(StudCard deck[52]) {
    shuffle(deck);
    return STUD_OK;
}
