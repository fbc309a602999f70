"""Draws engines. An engine depends only on the seed and its number."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from benchmarks.findings import hand_kinds, odd_kinds, pay_kinds, unseen_kinds  # noqa: F401  (they fill the catalogue)
from benchmarks.findings.departures import KINDS, UNSEEN_KINDS, Departure
from benchmarks.findings.game import Game, House


class Engine(NamedTuple):
    number: int
    house: House
    departures: tuple[Departure, ...]
    wallet_only: bool = False
    black_box: bool = False
    names_hands: bool = True  # it offers `classify`, `compare` and `qualifies`
    enumerated: bool = False  # it is audited on every pair of strengths, which exact costs need

    def game(self, departures: Iterable[Departure] | None = None) -> Game:
        return Game(self.house, (each.change for each in (self.departures if departures is None else departures)))

    def __str__(self) -> str:
        traits = {
            "wallet only": self.wallet_only,
            "black box": self.black_box,
            "settle only": not (self.names_hands or self.black_box),
            "enumerated": self.enumerated,
            "Six Card Bonus": self.house.six_cards,
            "needs an Ante": self.house.needs_ante,
            "Pair Plus unstated": self.house.pair_plus_unstated,
            f"a fold loses {', '.join(self.house.lost_on_fold)}": self.house.lost_on_fold,
        }
        said = ", ".join(trait for trait, held in traits.items() if held)
        return f"engine {self.number} [{said}]: {'; '.join(map(str, self.departures))}"


def draw_engine(seed: int, number: int, unseen: bool = False) -> Engine:
    rng, catalogue = Random(f"{seed}/{number}"), UNSEEN_KINDS if unseen else KINDS
    kinds = [catalogue[name] for name in rng.sample(sorted(catalogue), rng.choice([1, 1, 1, 2, 2, 3]))]
    six_cards, unstated = any(kind.six_cards for kind in kinds), rng.random() < 0.1
    lost = tuple(line for line in ("ante_bonus", "pair_plus")[: 1 + unstated] if rng.random() < 0.6)
    house = House(six_cards, rng.random() < (0.4 if six_cards else 0.05), unstated, lost)
    wallet_only, black_box, names_hands = rng.random() < 1 / 3, rng.random() < 0.1, rng.random() < 0.6
    enumerated = rng.random() < 0.03 and not (black_box or six_cards)
    departures = tuple(Departure(kind, *kind.draw(rng)) for kind in kinds)
    return Engine(number, house, departures, wallet_only, black_box, names_hands and not black_box, enumerated)
