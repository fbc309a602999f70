"""The reference engine's settle() on every deal, played, with no kit and no audit.

    python -m benchmarks.bare.python [N]      takes every Nth player's hand

Prints the number of deals and the player's net win over them.
"""

import sys
from itertools import combinations

from tcpverify.game.cards import CARDS
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine


def main(every: int) -> None:
    settle, bets = ReferenceEngine(load_spec().spec).settle, {"ante": 500, "pair_plus": 700}
    deals = net = 0
    for player in list(combinations(CARDS, 3))[::every]:
        for dealer in combinations([card for card in CARDS if card not in player], 3):
            net += settle(player, dealer, bets, "play")["net"]
        deals += 18_424
    print(f"{deals} deals, net {net}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
