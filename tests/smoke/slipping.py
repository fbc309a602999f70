"""The reference engine on the raw protocol, with the slips named on the command line."""

import json
import sys
import time
from itertools import combinations
from pathlib import Path

from msgspec import structs

from tcpverify.game.cards import CARDS, split_cards
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine

SLIPS = sys.argv[1:]
engine = ReferenceEngine(load_spec().spec)
decks = iter([CARDS[n:] + CARDS[:n] for n in range(52)])
if "tie-loses" in SLIPS:
    engine.rules = structs.replace(engine.rules, tie="dealer")
if "no-low-straight" in SLIPS:
    engine.rules = structs.replace(engine.rules, ace_low_straight="none")
if "worse-wins" in SLIPS:
    engine.order = lambda first, second: ReferenceEngine.order(engine, second, first)
if "slow-start" in SLIPS:
    time.sleep(1)
if "slow-first-start" in SLIPS and not Path("started").exists():
    Path("started").touch()
    time.sleep(3)


def hand(text):
    if "layout" in SLIPS:
        return [CARDS[number % 13 * 4 + number // 13] for number in map(CARDS.index, split_cards(text))]
    return split_cards(text)


def settle(case, request):
    bets, decision = request["bets"], request["decision"]
    if decision == "fold" and "fold-throws" in SLIPS:
        return {"error": "no \x1b[2Jfolding"}
    if decision == "fold" and "fold-dies" in SLIPS:
        sys.exit(7)
    paid = engine.settle(*map(hand, case[::-1] if "swapped" in SLIPS else case), bets, decision)
    if "returned" in SLIPS:
        return {"net": paid["net"] + engine.debit(bets, decision)}
    if "one-figure" in SLIPS:
        paid["ante"] += paid.pop("play", 0) + paid.pop("ante_bonus", 0)
    if "play-free" in SLIPS and decision == "play":
        paid["net"] += bets["ante"]
    return {line: won / 100 for line, won in paid.items()} if "major" in SLIPS else paid


def sweep(player, request):
    left = [card for card in CARDS if card not in split_cards(player)]
    dealers = combinations(left[::-1] if "sweep-order" in SLIPS else left, 3)
    results = [tuple(settle([player, "".join(dealer)], request).items()) for dealer in dealers]
    outcomes = list(set(results))
    return {"outcomes": list(map(dict, outcomes)), "index": "".join(chr(48 + outcomes.index(r)) for r in results)}


def shuffle(*_):
    if "card-twice" in SLIPS:
        return "AsKd2c3c4cAs"
    return "".join(CARDS if "one-deck" in SLIPS else next(decks) if "fixed-seed" in SLIPS else engine.shuffle())


ops = {
    "classify": lambda text, _: engine.classify(hand(text)),
    "compare": lambda case, _: engine.compare(*map(hand, case)) * (-1 if "reversed" in SLIPS else 1),
    "settle": settle,
    "shuffle": shuffle,
}
if "sweep-order" in SLIPS:
    ops["sweep"] = sweep
if "one-round" in SLIPS:
    ops["rounds"] = lambda *_: {"player": "2c3c4c", "dealer": "5c6c7c"}

with open(1, "w", buffering=1 << 16, closefd=False) as output:
    for request in map(json.loads, sys.stdin):
        if request["op"] == "hello":
            reply = {"protocol": 1, "ops": list(ops)}
        else:
            cases = request.get("cases") or range(request["count"])
            reply = {"results": [ops[request["op"]](case, request) for case in cases]}
        output.write(json.dumps({"id": request["id"], **reply}) + "\n")
        if "no-flush" not in SLIPS and (request["op"] == "hello" or "flush-once" not in SLIPS):
            output.flush()
