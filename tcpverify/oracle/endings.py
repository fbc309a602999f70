"""How a hand ends."""

# In the first three the dealer does not qualify, and the player's hand is the worse, equal or better; in the last
# there is no Ante.
BEHIND, LEVEL, AHEAD, LOSE, TIE, WIN, FOLD, ALONE = range(8)
ENDINGS = 8
UNQUALIFIED = (BEHIND, LEVEL, AHEAD)
PLAYED = (*UNQUALIFIED, LOSE, TIE, WIN)
TIE_PAYS = {"dealer": -1, "push": 0, "player": 1}
