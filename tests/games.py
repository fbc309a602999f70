"""The default game with one or two of the rules that casinos really offer, each loaded from TOML."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import tomli_w

from tcpverify.game.loader import load_spec

TRIPS_FIRST = ["three_of_a_kind", "straight_flush", "straight", "flush", "pair", "high_card"]
_RULES = {"dealer_qualifies": "Q", "ace_low_straight": "lowest", "tie": "push"}
_RULES |= {"pair_plus_on_fold": "paid", "ante_bonus_on_fold": "lost"}
BONUS = {"straight_flush": 5, "three_of_a_kind": 4, "straight": 1}
PAIR_PLUS = {"straight_flush": 40, "three_of_a_kind": 30, "straight": 6, "flush": 3, "pair": 1}
_SIX = ("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight", "three_of_a_kind")
LOW_SIX_CARD_BONUS = dict(zip(_SIX, (1000, 200, 50, 25, 15, 10, 5), strict=True))  # returns 84.72%
_SUPER_ROYALS = {"diamond_super_royal": {"fixed": 100_000_000}, "super_royal": {"fixed": 10_000_000}}
_FRACTIONS = {"ante_bonus": {"straight_flush": 12.5, "three_of_a_kind": 10, "straight": "3 to 2"}}
_TEEN_PATTI = {"three_of_a_kind": 40, "straight_flush": 30, "straight": 6, "flush": 3, "pair": 1}
_PUSHING = {"three_of_a_kind": 100, "straight_flush": 75, "straight": 4, "flush": 2, "pair": "push"}
_TRIPS_BONUS = {"three_of_a_kind": 5, "straight_flush": 4, "straight": 1}

CHANGES = {
    "own-limits": {"limits": {"min": 500, "max": 50_000}, "wagers": {"pair_plus": {"min": 100, "max": 10_000}}},
    "needs": {
        "pays": {"prime": {"six_cards": 4, "three_cards": 3}},
        "wagers": {"prime": {"needs": "ante_or_pair_plus"}},
    },
    "spade-royal": {"pays": {"ante_bonus": {"spade_royal": 50, "mini_royal": 10, **BONUS}}},
    "fractions": {"pays": _FRACTIONS},
    "rounded": {"pays": _FRACTIONS, "rules": {"rounding": "nearest", "rounding_unit": 25}, "limits": {"min": 110}},
    "fixed-prizes": {
        "pays": {"six_card_bonus": _SUPER_ROYALS | dict(zip(_SIX, (1000, 200, 50, 20, 15, 10, 5), strict=True))},
        "wagers": {"six_card_bonus": {"min": 500, "max": 1000}},
    },
    "teen-patti": {
        "rules": {"hand_order": TRIPS_FIRST},
        "pays": {"ante_bonus": _TRIPS_BONUS, "pair_plus": {"three_aces": 50, **_TEEN_PATTI}},
    },
    "pair-pushes": {"rules": {"hand_order": TRIPS_FIRST}, "pays": {"ante_bonus": _TRIPS_BONUS, "pair_plus": _PUSHING}},
    "whole-hand": {"rules": {"dealer_qualifies": "Q-6-4"}},
    "unqualified-push": {"rules": {"dealer_not_qualified": "push"}},
    "unqualified-if-higher": {"rules": {"dealer_not_qualified": "ante_wins_if_higher"}},
    "unqualified-showdown": {"rules": {"dealer_not_qualified": "ante_by_showdown"}},
    "bonus-on-a-win": {"rules": {"ante_bonus_paid": "win_or_not_qualified"}},
    "hand-cap": {"limits": {"min": 100, "max": 10_000, "max_hand_payout": 60_000}},
}
NAMES = (*CHANGES, "progressive-table", "three-card-brag")


def spec_text(rules=(), pays=(), **more):
    """A table that is given replaces the usual one."""
    tables = {"ante_bonus": BONUS, "pair_plus": PAIR_PLUS} | dict(pays)
    return tomli_w.dumps({"format": 1, "name": "A variant", "rules": _RULES | dict(rules), "pays": tables, **more})


def variant(**changes):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "game.toml")).write_text(spec_text(**changes))
        return load_spec(str(path)).spec


@cache
def game(name):
    return variant(**CHANGES[name]) if name in CHANGES else load_spec(name).spec
