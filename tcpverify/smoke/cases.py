"""The few deals that a smoke test asks about."""

from random import Random

from tcpverify.game.cards import CARDS

Deal = tuple[str, str]

# A win to show first; then each category, each ending, and the places where engines most often go wrong.
_CHOSEN = [
    *(("9c8d7h", "QsTd3c"), ("Kc3d2h", "Qd6h4s"), ("Qd6h4s", "Kc3d2h"), ("Qc3d2h", "Qd3h2s")),
    *(("5c3d2h", "5d4h2s"), ("5c4d2h", "Jd9h8s"), ("As2d3c", "KhKd4s"), ("As2d3c", "2h3s4d")),
    *(("2c2dAs", "KhKd3s"), ("2c2d3s", "2h2s4d"), ("AhKh9h", "Ad4d2d"), ("5d3d2d", "2h3s4c")),
    *(("AsAd2c", "7c7d7h"), ("9c9d2s", "KhKd3s"), ("2c3d4h", "3s4c5d"), ("8c8h8s", "4d5d6d")),
    *(("9sTsJs", "AcAdAh"), ("QhKhAh", "Tc4d2s"), ("KsAd2c", "QcKdAh")),
    # Where one game's rules part from another's.
    *(("AsKsQs", "Qd8c3h"), ("3c3d3h", "AcAdAs"), ("AcAdAh", "Kc8d2s"), ("Ac2d3h", "AsKdQh")),
    *(("Kh9c4d", "Qs6c3d"), ("Kh9c4d", "Js8c3d"), ("2c3d4h", "6s7c8d"), ("9dTdJd", "QdKdAd")),
]
# Ordinary deals too, so that no wrong reading of the cards fits by luck.
_DRAW = Random(0)
DEALS = _CHOSEN + [("".join(six[:3]), "".join(six[3:])) for six in (_DRAW.sample(CARDS, 6) for _ in range(22))]
HANDS = list(dict.fromkeys(hand for deal in DEALS for hand in deal))
DRAWS = 8  # shuffles or rounds; a fair engine repeats one in fewer than 1 run in 10 million
DECISIONS = 40  # left to the engine
STACKED = ("9cTcJc", "Ah7d2s")
SWEPT_HAND = "Kc9d4h"
SWEPT_PLACES = range(0, 18_424, 449)
TABLE_ROUNDS = 20  # played, and as many folded
