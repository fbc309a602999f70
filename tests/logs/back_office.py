"""Correct play as a back office holds it, and the ways in which it is exported."""

import csv
import io
import random
from decimal import Decimal
from threading import Event

import numpy as np

from tcpverify.auditing.log import audit_log
from tcpverify.game.cards import CARDS, join_cards
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.sources.logs.rounds.log import LogOptions, RoundLog

SPEC = load_spec()
MONEY = ("ante", "pair_plus", "net")


def play(count=60, seed=1, side_bets=(0, 500, 1000)):
    """Rows with amounts in major units. The reference engine pays them."""
    rng, engine, rows = random.Random(seed), ReferenceEngine(SPEC.spec), []
    for number in range(count):
        cards = rng.sample(CARDS, 6)
        bets = {"ante": rng.choice([500, 1000, 2500]), "pair_plus": rng.choice(side_bets)}
        decision = "play" if engine.compare(cards[:3], ("Qc", "6d", "4h")) >= 0 else "fold"
        net = engine.settle(cards[:3], cards[3:], {w: s for w, s in bets.items() if s}, decision)["net"]
        row = {"round_id": str(100_001 + number), "player": " ".join(cards[:3]), "dealer": " ".join(cards[3:])}
        row |= {wager: Decimal(stake).scaleb(-2) for wager, stake in bets.items()}
        rows.append(row | {"decision": decision, "net": Decimal(net).scaleb(-2)})
    return rows


def staked(row):
    return row["ante"] * (1 + (row["decision"] == "play")) + row["pair_plus"]


def without(row, *names):
    return {name: value for name, value in row.items() if name not in names}


def as_csv(rows, header=True):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)), lineterminator="\n")
    if header:
        writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def saved(folder, *contents, **options):
    """Opens a log of files with these contents: bytes, text or rows."""
    paths = [folder / f"export-{number}" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        content = as_csv(content) if isinstance(content, list) else content
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    log = RoundLog([str(path) for path in paths], LogOptions(**options))
    log.expect(SPEC.spec)
    return log


def expected(rows):
    cents = [[int(row[name] * 100) for name in MONEY] for row in rows]
    return [
        (row["round_id"], *(row[hand].replace(" ", "") for hand in ("player", "dealer")), row["decision"], *amounts)
        for row, amounts in zip(rows, cents, strict=True)
    ]


def hands_in(log):
    """As `expected` gives them."""
    return [
        (name, join_cards(player), join_cards(dealer), "fold" if folded else "play", *stakes[:2], net)
        for chunk in log.chunks()
        for name, player, dealer, folded, stakes, net in zip(
            chunk.round_ids(np.arange(len(chunk))),
            *(column.tolist() for column in (chunk.player, chunk.dealer, chunk.folded, chunk.stakes, chunk.net)),
            strict=True,
        )
    ]


def voids_in(log):
    voided = [chunk.voided for chunk in log.chunks() if chunk.voided]
    return {i: n for v in voided for i, n in zip(v.round_ids(np.arange(len(v))), v.net.tolist(), strict=True)}


def reasons(log):
    return {line: why for _, line, why in log.unreadable()}


def audited(folder, *contents, **options):
    return audit_log(saved(folder, *contents, **options), SPEC, folder, lambda *_: None, Event())


def owed(result):
    """What is owed to players, and what was overpaid, in minor units."""
    return tuple(sum(getattr(finding.rounds, name) for finding in result.findings) for name in ("owed", "overpaid"))
