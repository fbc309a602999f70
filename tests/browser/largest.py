"""Passing results with the most to print. The audit's figures are only there to be drawn."""

import dataclasses

import numpy as np
from msgspec.structs import replace

from tcpverify.evidence.logs import Currency
from tcpverify.evidence.record import Subject
from tcpverify.judge.checks.registry import all_checks
from tcpverify.oracle.par import par_sheet
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.result.model import Attachment, FileDigest, Parties
from tcpverify.result.reading import read_result
from tests import games
from tests.audit import logged
from tests.report.results import check
from tests.tools import ROOT

_PARTIES = Parties(
    tester="Example Test Laboratory",
    customer="Example Games",
    tester_address="1 Example Street\nExampleton\nEX1 1EX",
    customer_address="2 Example Road\nExampleton\nEX2 2EX",
)
_DETAIL = "Too rare to require, and not seen: Six Card Bonus on a royal flush; a win above the cap on a line. " * 2


def _every_wager():
    royal, progressive = games.game("six-card-royal"), games.game("progressive-table")
    pays = progressive.pays | royal.pays | {"prime": games.game("needs").pays["prime"]}
    pays["ante_bonus"] = games.game("spade-royal").pays["ante_bonus"]
    assumptions = royal.assumptions + progressive.assumptions
    return replace(royal, pays=pays, wager_rules=progressive.wager_rules, assumptions=assumptions)


def audit(folder):
    """Every wager and every check of an engine, with as much detail as a black box of that game has."""
    sample, spec = read_result(ROOT / "reports/samples/pass"), _every_wager()
    par, details = par_sheet(spec, Analysis(Game.of(spec))), {each.id: each.detail for each in sample.checks}
    checks = [
        check(each.id, title=each.title, detail=details.get(each.id) or _DETAIL * (not number % 4))
        for number, each in enumerate(all_checks())
        if Subject.ENGINE in each.subjects
    ]
    returns = [replace(sample.returns[0], wager=each.wager) for each in par.wagers] + sample.returns[1:2]
    files = [FileDigest(path=f"game/{number}.js", sha256=f"{number:064x}", named=True) for number in range(40)]
    return replace(
        sample,
        spec=replace(sample.spec, content=spec),
        engine=replace(sample.engine, files=files, output="A line of its log.\n" * 200),
        parties=_PARTIES,
        help_text=[Attachment(path="help.html", sha256="c" * 64)],
        checks=checks,
        returns=returns,
        claims=sample.claims * 3,
        par=par,
    )


def log(folder):
    """A year of play in six currencies, judged for real."""
    currencies = map(Currency, ("EUR", "USD", "GBP", "CAD", "AUD", "CHF"))
    hands = logged.in_turn(logged.fair(stakes="uneven"), *currencies)
    days = [f"2025-{month:02}-{day:02}" for month in range(1, 13) for day in range(1, 6)]
    codes = np.arange(len(hands)) * len(days) // len(hands)
    groups = {"day": (codes, days), "month": (codes // 5, [day[:7] for day in days[::5]])}
    result = logged.audited(folder, dataclasses.replace(hands, groups=groups))
    return replace(result, parties=_PARTIES, inputs=result.inputs * 365)
