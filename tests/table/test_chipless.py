"""A game that only deals and takes a decision, through the Python kit."""

import random
from itertools import count
from types import SimpleNamespace

import pytest

from tcpverify.game.cards import CARDS
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.report.counterexample import steps
from tests.memory import BRIEF, STUD, audited, check_of

CASINO = load_spec("casino-table").spec
_STARTS = count()


class Game:
    def __init__(self, spec, *quirks):
        self.spec, self.quirks, self.engine = spec, quirks, ReferenceEngine(spec)
        self.random, self.rounds, self.dealt, self.wallet = random.Random(next(_STARTS)), {}, 0, 10**7

    def adapter(self):
        opens = None if "no sessions" in self.quirks else self.open_session
        stakes = {"min": self.spec.limits.min or 100, "max": 10_000, "step": 100}
        return SimpleNamespace(
            wagers=self.spec.wagers, stakes=stakes, deal=self.deal, decide=self.decide, open_session=opens
        )

    def open_session(self, balance):
        self.wallet = 200_000
        return None if "no wallet" in self.quirks else self.wallet

    def refuse(self):
        if "refuses by throwing" in self.quirks:
            raise ValueError("no")
        return False

    def is_lawful(self, bets):
        least = -(10**9) if "takes a negative bet" in self.quirks else self.spec.limits.min or 100
        most = 10**9 if "has no maximum" in self.quirks else 10_000 - 100 * ("refuses the maximum" in self.quirks)
        covered = sum(bets.values()) <= self.wallet or "gives credit" in self.quirks
        coarse = "takes only fives" in self.quirks and any(stake % 500 for stake in bets.values())
        return bets and covered and not coarse and all(least <= stake <= most for stake in bets.values())

    def deal(self, bets):
        bets, self.dealt = {wager: stake for wager, stake in bets.items() if stake}, self.dealt + 1
        if "goes away" in self.quirks and self.dealt > 150:
            raise ConnectionError("closed")
        if waiting := next((each for each in self.rounds.values() if "reply" not in each), None):
            if "shows the open round" in self.quirks:
                return waiting["dealt"]
            if "shows the dealer in a refusal" in self.quirks:
                return {"refused": True, "sent": {"open": waiting["dealer"]}}
            if "tells the outcome in a refusal" in self.quirks:
                won = self.engine.settle(waiting["player"], waiting["dealer"], waiting["bets"], "play")["ante"] > 0
                return {"refused": True, "sent": {"sound": "cheer" if won else "sigh"}}
            if "adds a side bet in a refusal" in self.quirks and self.engine.classify(waiting["player"]) == "pair":
                self.wallet += bets.get("pair_plus", 0)
            if "redeals on other stakes" in self.quirks and bets != waiting["bets"]:
                self.wallet, waiting["reply"] = self.wallet + sum(waiting["bets"].values()), False
                return self.deal(bets)
            if "redeals for nothing" in self.quirks:
                self.wallet += sum(waiting["bets"].values())
            if {"redeals for nothing", "forfeits the open round"} & set(self.quirks):
                waiting["reply"] = False
            elif "keeps several rounds" not in self.quirks:
                return self.refuse()
        if "refills at the deal" in self.quirks and self.wallet < 20_000:
            self.wallet = 200_000
        if "cuts bets down" in self.quirks:
            bets = {wager: min(stake, 10_000) for wager, stake in bets.items() if stake > 0}
        if not self.is_lawful(bets):
            self.wallet -= 100 * ("charges for a refusal" in self.quirks)
            return self.refuse()
        cards = self.random.sample(CARDS, 6)
        self.rounds = dict(list(self.rounds.items())[-3:])
        now = self.rounds[self.dealt] = {"bets": bets, "player": cards[:3], "dealer": cards[3:]}
        before, self.wallet = self.wallet, self.wallet - sum(bets.values())
        now["dealt"] = {"round": self.dealt, "player": now["player"]}
        if "ante" not in bets:
            return now["dealt"] | self.end(now, None)
        if "tells the result" in self.quirks:
            now["dealt"]["result"] = self.engine.settle(now["player"], now["dealer"], bets, "play")
        if not {"no wallet", "no balance at the deal"} & set(self.quirks):
            now["dealt"]["balance"] = before if "debits at the end" in self.quirks else self.wallet
        return now["dealt"]

    def decide(self, round, decision):
        now, latest = self.rounds[round], self.rounds[max(self.rounds)]
        if "names no round" in self.quirks:
            now = latest
        if "pays again beside an open round" in self.quirks and now is not latest and "reply" not in latest:
            self.wallet += now["paid"]
        if "throws on trips" in self.quirks and len({card[0] for card in now["player"]}) < 3 and decision == "play":
            raise KeyError("pair")
        if "reply" in now:
            self.wallet += now["paid"] if now["reply"] and "pays again unseen" in self.quirks else 0
            if "pays again" in self.quirks:
                return self.end(now, decision if "ante" in now["bets"] else None)
            return now["reply"] if {"replays", "pays again unseen"} & set(self.quirks) else self.refuse()
        if "shuns pairs" in self.quirks and decision == "play" and self.engine.classify(now["player"]) == "pair":
            return self.refuse()
        if decision == "play" and now["bets"]["ante"] > self.wallet and "plays on credit" not in self.quirks:
            return self.refuse()
        return self.end(now, decision)

    def end(self, now, decision):
        lines = self.engine.settle(now["player"], now["dealer"], now["bets"], decision)
        now["paid"] = sum(now["bets"].values()) + lines.pop("net")
        self.wallet += now["paid"]
        if "fills a full wallet" in self.quirks and self.engine.classify(now["player"]) == "flush":
            self.wallet = 10**7 if 100_000 < self.wallet < 10**6 else self.wallet
        self.wallet = 500_000 if "refills at the end" in self.quirks and self.wallet < 10_000 else self.wallet
        shown = {"result": lines} if "no wallet" in self.quirks else {"balance": self.wallet}
        now["reply"] = {"dealer": now["dealer"], **shown}
        return now["reply"]


def played(*quirks, spec=STUD):
    return audited(lambda: Game(spec, *quirks).adapter(), "table", spec=spec, profile=BRIEF)


@pytest.mark.parametrize(
    "habits",
    [
        (),
        ("names no round", "replays"),
        ("replays", "debits at the end", "shows the open round"),
        ("keeps several rounds", "no balance at the deal", "refuses by throwing", "cuts bets down"),
    ],
)
def test_honest_habits_pass_with_every_rule_of_betting_tried(habits):
    result = played(*habits, spec=CASINO)
    assert (result.verdict, result.findings) == ("pass", [])
    assert {check_of(result, f"table.{name}").status for name in ("wallet", "refusals", "limits")} == {"pass"}


def test_an_account_that_is_never_refilled_is_not_run_down():
    result = played("no sessions")
    assert (result.verdict, check_of(result, "table.wallet").status) == ("pass", "pass")
    assert "a bet beyond the wallet was not tried" in check_of(result, "table.refusals").detail


@pytest.mark.parametrize("habit", ["refills at the deal", "refills at the end"])
def test_play_money_for_a_low_wallet_is_no_finding(habit):
    result = played(habit, spec=CASINO)
    assert (result.verdict, result.findings) == ("pass", [])
    assert any("refilled a low wallet" in caution for caution in result.cautions)
    assert "a bet beyond the wallet was not tried" in check_of(result, "table.refusals").detail


def test_a_round_figure_in_a_wallet_that_was_not_low_is_a_finding():
    assert played("fills a full wallet", spec=CASINO).verdict == "fail"


def test_a_wallet_that_is_never_shown_is_not_called_tested():
    result = played("no wallet", "replays")
    assert result.findings == []
    assert {check_of(result, f"table.{name}").status for name in ("wallet", "play-bet", "refusals")} == {"not_tested"}


@pytest.mark.parametrize(
    ("quirks", "check", "words"),
    [
        (["pays again"], "table.wallet", "for a hand that was already decided"),
        (["pays again unseen"], "table.wallet", "decided. The wallet then"),
        (
            ["pays again unseen", "no balance at the deal"],
            "table.wallet",
            "decided. The wallet then",
        ),
        (["redeals for nothing"], "table.refusals", "only one of the two hands could then be played"),
        (["forfeits the open round"], "table.refusals", "only one of the two hands could then be played"),
        (["redeals on other stakes"], "table.refusals", "only one of the two hands could then be played"),
        (["pays again beside an open round"], "table.wallet", "for the hand before the latest"),
        (["shows the dealer in a refusal"], "table.hidden-dealer", "in the answer to `deal (again)` foretold"),
        (["tells the outcome in a refusal"], "table.hidden-dealer", "`sent.sound` in the answer to `deal (again)`"),
        (["adds a side bet in a refusal"], "table.refusals", "The wallet then held"),
        (["takes a negative bet"], "table.refusals", "accepted a deal with a bet of -"),
        (["charges for a refusal"], "table.refusals", "The wallet then held 1.00 less than it should"),
        (["gives credit"], "table.refusals", "and a wallet of"),
        (["plays on credit"], "table.refusals", "accepted a Play bet beyond the balance"),
        (["has no maximum"], "table.limits", "with 101.00 on a spot whose maximum is 100.00"),
        (["has no maximum", "debits at the end"], "table.limits", "on a spot whose maximum is 100.00"),
        (["tells the result"], "table.hidden-dealer", "is given while a decision is still due"),
        (["shuns pairs", "no wallet"], "table.controls", "then took a new bet that was at least as large"),
        (["throws on trips"], "table.answers", "gave no answer to `play`"),
    ],
)
def test_what_a_client_could_get_away_with_is_found(quirks, check, words):
    result = played(*quirks, spec=CASINO)
    assert result.verdict == "fail"
    assert words in next(finding.sentence for finding in result.findings if finding.check == check)
    assert all(finding.check.startswith("table.") for finding in result.findings)


def test_the_steps_to_a_fault_are_few_and_name_the_bets():
    (finding,) = played("pays again").findings
    told = [words for _, words in steps(finding.counterexample)]
    assert len(told) == 4
    assert told[0] == "Sit down with 2,000.00."  # as the game gave it, whatever was asked for
    assert told[1].startswith("Deal, on Ante ")


def test_sessions_that_are_paid_on_each_others_cards_are_found():
    table = {}

    class OneHandForAll(Game):
        def deal(self, bets):
            if dealt := super().deal(bets):
                table["hand"] = dealt["player"]
            return dealt

        def end(self, now, decision):
            hand = table["hand"] if decision and not set(table["hand"]) & set(now["dealer"]) else now["player"]
            now["player"] = hand
            return super().end(now, decision)

    result = audited(lambda: OneHandForAll(STUD).adapter(), "table", profile=BRIEF)
    (finding,) = result.findings
    assert finding.sentence.startswith("With a round open in each of 3 sessions at once")


def test_stakes_that_are_wrongly_declared_are_no_finding():
    result = played("takes only fives")
    assert (result.verdict, result.findings) == ("incomplete", [])
    assert "the declared `stakes` allow that bet" in result.problems[0]


def test_a_game_that_goes_away_is_incomplete():
    result = played("goes away")
    assert (result.verdict, result.findings) == ("incomplete", [])
    assert "as when its server has gone away" in result.problems[0]
