"""Audits a generated engine in this process, and keeps a transcript of what it was asked and answered."""

from random import Random
from types import SimpleNamespace
from typing import Any

from msgspec.structs import replace

from benchmarks.findings.cards import DECK, Cards
from benchmarks.findings.cases import Case, Transcript, answer
from benchmarks.findings.game import LINES, PAYS, Amounts, House
from benchmarks.findings.generator import Engine
from tcpverify.game.spec import Spec
from tcpverify.result.model import Result
from tests.memory import BRIEF, STUD, audited


def spec_of(house: House) -> Spec:
    rules = replace(STUD.rules, side_bets_need_ante=house.needs_ante)
    if house.pair_plus_unstated:
        rules = replace(rules, pair_plus_on_fold="unstated")
    spec: Spec = replace(STUD, rules=rules)
    if house.six_cards:  # the printed return would no longer be the lowest
        return replace(spec, pays=spec.pays | {"six_card_bonus": PAYS["six_card_bonus"]}, claims=())
    return spec


def audit(engine: Engine) -> tuple[Result, Transcript]:
    game, dealing = engine.game(), Random(engine.number)
    shown = ("net",) if engine.wallet_only else (*LINES[: 4 + engine.house.six_cards], "net")
    transcript: Transcript = []

    def ask(case: Case) -> dict[str, Any]:
        transcript.append((case, given := answer(game, case)))
        return given

    def settle(player: Cards, dealer: Cards, bets: Amounts, decision: str | None) -> Amounts:
        paid = ask(Case("settle", tuple(player), tuple(dealer), bets, decision))
        return {name: paid[name] for name in shown}

    def play_round(bets: Amounts, decision: str | None) -> dict[str, Any]:
        cards = tuple(dealing.sample(DECK, 6))
        return {"player": [*cards[:3]], "dealer": [*cards[3:]], "result": settle(cards[:3], cards[3:], bets, decision)}

    functions: dict[str, Any] = {"play_round": play_round} if engine.black_box else {"settle": settle}
    if engine.names_hands:
        functions |= {
            "classify": lambda hand: ask(Case("classify", (*hand,)))["category"],
            "qualifies": lambda hand: ask(Case("qualifies", (*hand,)))["qualifies"],
            "compare": lambda one, two: ask(Case("compare", (*one,), (*two,)))["comparison"],
        }
    result = audited(  # type: ignore[no-untyped-call]
        lambda: SimpleNamespace(wagers=list(engine.house.wagers), **functions),
        *("hands", "payouts", "rtp"),
        spec=spec_of(engine.house),
        profile=BRIEF._replace(enumerates=engine.enumerated, table_rounds=2_000),
        seed=engine.number,
        black_box=engine.black_box,
    )
    return result, transcript
