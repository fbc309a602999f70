"""Writes a large fair log quickly: `python -m benchmarks.fair_log clean|messy|jsonl ROUNDS FILE`."""

import sys
from pathlib import Path

import numpy as np

from tcpverify.game.cards import CARDS, card_numbers
from tcpverify.game.figures import money
from tcpverify.game.loader import load_spec
from tcpverify.game.wagers import WAGERS
from tcpverify.oracle.hands import HAND_COUNT, HANDS, KIND, ORDERS, Array, disjoint, hand_index
from tcpverify.oracle.settle import Deals, Game, total

_CHUNK = 250_000
_HEADINGS = {
    "clean": "round_id,player,dealer,ante,pair_plus,decision,net\n",
    "messy": "\ufeffThree Card Poker: rounds played\r\nRound ID;Player;Dealer;Ante;Pair Plus;Decision;Net\r\n",
    "jsonl": "",
}
_RECORD = '{{"round_id":{},"player":"{}","dealer":"{}","ante":{},"pair_plus":{},"decision":"{}","net":{}}}'
_SYMBOLS = str.maketrans({"T": "10", "c": "♣", "d": "♦", "h": "♥", "s": "♠"})
_CONTINENTAL = str.maketrans(",.", ".,")


def best_play(game: Game, rng: np.random.Generator, count: int) -> Deals:
    player, dealer = rng.integers(HAND_COUNT, size=(2, count))
    while (clash := np.flatnonzero(~disjoint(player, dealer))).size:
        dealer[clash] = rng.integers(HAND_COUNT, size=clash.size)
    stakes = np.zeros((count, len(WAGERS)), np.int64)
    stakes[:, 0], stakes[:, 1] = rng.choice([500, 1000, 2500], count), rng.choice([0, 500, 1000], count)
    weakest = KIND[hand_index(np.array([card_numbers("Qc6d4h")]))]
    return Deals(player, dealer, stakes, game.strength[KIND[player]] < game.strength[weakest])


def amounts(minor_units: Array, messy: bool) -> list[str]:
    values, place = np.unique(minor_units, return_inverse=True)
    texts = [money(n).translate(_CONTINENTAL) + " €" if messy else money(n).replace(",", "") for n in values.tolist()]
    return list(np.array(texts, object)[place])


def write(style: str, rounds: int, path: Path) -> None:
    messy, game, rng = style == "messy", Game.of(load_spec().spec), np.random.default_rng(0)
    cards = np.array([card.translate(_SYMBOLS) for card in CARDS] if messy else CARDS, object)
    spelt = cards[HANDS[:, ORDERS]]
    hands = spelt[..., 0] + " " + spelt[..., 1] + " " + spelt[..., 2]  # by hand, then order of its cards
    decisions = np.array(["Play", "FOLD"] if messy else ["play", "fold"], object)
    separator, ending = (";", "\r\n") if messy else (",", "\n")
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(_HEADINGS[style])
        for first in range(0, rounds, _CHUNK):
            deals = best_play(game, rng, count := min(_CHUNK, rounds - first))
            columns = (
                map(str, range(first + 1, first + count + 1)),
                *(hands[side, rng.integers(len(ORDERS), size=count)] for side in (deals.player, deals.dealer)),
                *(amounts(deals.stake(wager), messy) for wager in ("ante", "pair_plus")),
                decisions[deals.folded.astype(int)],
                amounts(total(game.settle(deals)), messy),
            )
            rows = (
                map(_RECORD.format, *columns) if style == "jsonl" else map(separator.join, zip(*columns, strict=True))
            )
            file.write(ending.join(rows) + ending)


if __name__ == "__main__":
    write(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
