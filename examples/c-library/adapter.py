"""The library of stud.h, on ctypes and the Python kit. It is loaded from build/, or the folder that STUD_DIR names.

tcpverify audit --engine-file build/libstud.so examples/c-library/adapter.py
"""

import os
import sys
from ctypes import CDLL, POINTER, Structure, c_bool, c_int, c_int32, c_int64, c_uint8
from pathlib import Path

name = "C library example"
version = "1.0"
wagers = ["ante", "pair_plus"]
card_format = "rank_major"
category_codes = ["high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"]  # StudCategory

STATUSES = {1: "STUD_BAD_CARD", 2: "STUD_BAD_STAKE"}
FOLD, PLAY = 0, 1
Hand, Deck = c_uint8 * 3, c_uint8 * 52


class Rank(Structure):
    _fields_ = (("category", c_int), ("strength", c_int32), ("qualifies", c_bool))


class Bets(Structure):
    _fields_ = (("ante", c_int64), ("pair_plus", c_int64), ("decision", c_int))


class Wins(Structure):
    _fields_ = (("ante", c_int64), ("play", c_int64), ("ante_bonus", c_int64), ("pair_plus", c_int64))


def check(status, function, _arguments):
    if status:
        raise RuntimeError(f"{function.__name__} returned {STATUSES.get(status, status)}")


file = {"win32": "stud.dll", "darwin": "libstud.dylib"}.get(sys.platform, "libstud.so")
stud = CDLL(str(Path(os.environ.get("STUD_DIR", "build"), file).resolve()))
for function, arguments in (
    (stud.stud_init, ()),
    (stud.stud_rank, (Hand, POINTER(Rank))),
    (stud.stud_settle, (Hand, Hand, POINTER(Bets), POINTER(Wins))),
    (stud.stud_shuffle, (Deck,)),
):
    function.argtypes, function.errcheck = arguments, check
stud.stud_init()


def rank(hand):
    stud.stud_rank(Hand(*hand), ranked := Rank())
    return ranked


def classify(hand):
    return rank(hand).category


def strength(hand):
    return rank(hand).strength


def qualifies(hand):
    return rank(hand).qualifies


def settle(player, dealer, bets, decision):
    placed = Bets(bets["ante"], bets["pair_plus"], PLAY if decision == "play" else FOLD)
    stud.stud_settle(Hand(*player), Hand(*dealer), placed, wins := Wins())
    return {"ante": wins.ante, "play": wins.play, "ante_bonus": wins.ante_bonus, "pair_plus": wins.pair_plus}


def shuffle():
    stud.stud_shuffle(deck := Deck())
    return list(deck)
