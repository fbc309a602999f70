"""A correct engine on the raw protocol, with one bad habit: `unruly.py HABIT [OP...]`."""

import json
import sys
import time
from pathlib import Path

from tcpverify.game.cards import split_cards
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine

HABIT, OPS = sys.argv[1], sys.argv[2:] or ["classify"]
ENGINE = ReferenceEngine(load_spec().spec)
CULPRIT = {"7c", "7d", "Kh"}
asked = 0
if HABIT == "wide":
    sys.stdout.reconfigure(encoding="utf-16")


def answer(request, case):
    global asked
    asked += 1
    hands = [split_cards(hand) for hand in ([case] if isinstance(case, str) else case)]
    if HABIT.endswith("stalls") and request["op"] == "settle":
        Path("stalled").touch()
        time.sleep(600)
    if set(hands[0]) == CULPRIT:
        if HABIT == "throws" or (HABIT == "throws-and-stalls" and request["op"] == "classify"):
            return {"error": "<b>boom</b>"}
        if HABIT == "dies":
            sys.exit("segfault in seven-seven-king")
        if HABIT == "hangs":
            time.sleep(600)
    if HABIT == "dies-once" and asked == 9000 and not Path("died").exists():
        Path("died").touch()
        sys.exit(1)
    if HABIT == "wavers" and asked > 22_100:
        return "pair"
    if HABIT == "slow":
        time.sleep(0.002)
    if HABIT == "narrates":
        print("considering a hand " * 20)
    if HABIT == "mislabels":
        return "Flush"
    if request["op"] != "settle":
        return getattr(ENGINE, request["op"])(*hands)
    won = ENGINE.settle(*hands, request["bets"], request.get("decision"))
    if HABIT == "halves" and won.get("pair_plus", 0) > 0:
        won["pair_plus"] += 0.5
    if HABIT == "camel":
        won["anteBonus"] = won.pop("ante_bonus", 0)
    if HABIT == "chatty":
        won = {line: float(amount) for line, amount in won.items() if line != "net"} | {"round": asked}
    return won


for line in sys.stdin:
    request = json.loads(line)
    reply = {"id": request["id"]}
    if request["op"] == "hello":
        if HABIT == "mute":
            continue
        if HABIT == "stillborn":
            sys.exit("cannot find the licence file")
        reply |= {"protocol": 2 if HABIT == "future" else 1, "name": "Unruly", "version": "1", "ops": OPS}
        reply["wagers"] = ["ante"] if HABIT == "ante-only" else ["ante", "pair_plus"]
    elif HABIT == "refuses":
        reply["error"] = "not today"
    elif HABIT == "garbles":
        print('{"id": 2, "results": [oops', flush=True)
        continue
    elif HABIT in ("floods", "endless"):
        sys.stdout.write('{"id":2,"results":[' * (HABIT == "endless"))
        while True:
            sys.stdout.write("spam " * 1000 + "\n" * (HABIT == "floods"))
    else:
        reply["results"] = [answer(request, case) for case in request["cases"]][HABIT == "short" :]
        reply["id"] += HABIT == "wrong-id"
    if HABIT == "chatty":
        print('starting\n{"level":"info","id":7}\n{not json\n', end="")
        print("warning", file=sys.stderr)
    print(json.dumps(reply), end="\r\n", flush=True)
    if HABIT == "wide":
        break
