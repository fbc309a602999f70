"""The `table` area: betting, the wallet and several hands, at a table where the engine deals."""

from collections.abc import Callable
from functools import partial

from tcpverify.evidence import table as ids
from tcpverify.evidence.cards import OF_THE_BET, OF_THE_PLAY, SEAT
from tcpverify.evidence.observations import Source
from tcpverify.evidence.record import Evidence
from tcpverify.evidence.table import TablePlay
from tcpverify.game.figures import counted, listed, money
from tcpverify.game.spec import Spec, StakeRule
from tcpverify.game.wagers import label
from tcpverify.judge.checks import chance
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.pay_lines import never_paid
from tcpverify.judge.review import Review
from tcpverify.judge.table.whole_deck import WholeDeckTest
from tcpverify.stats import decision

_NO_TABLE = "The engine does not offer `table`, so its bet controls, limits and seats were not tested."
_PAYING = {ids.WALLET: {Source.TABLE, Source.SEATS}}  # a check that any wrong payout from these sources fails


def _judge(check: Check, review: Review) -> Ruling:
    if not (play := review.evidence.table):
        return Ruling("not_tested", _NO_TABLE)
    cases, paying = play.cases[check.id], _PAYING.get(check.id, set())
    every = review.diagnosis.causes
    if causes := [c for c in every if check.id in (c.check, *c.also_fails) or paying & c.marks.keys()]:
        return Ruling("fail", "", max(cases, 1), causes=causes)
    ruling = Ruling("pass", "", cases)
    if check.id == ids.WHOLE_DECK:
        ruling = _whole_deck(WholeDeckTest(play.runs))
    elif check.id in (ids.HIDDEN_DEALER, ids.HIDDEN_NEXT_DEAL):
        ruling = _leaks(check, play, review)
    elif check.id == ids.ANSWERS and (fault := play.starts.fault):
        ruling = Ruling("fail", fault.actual["error"], max(cases, 1), counterexamples=[fault])
    elif check.id == ids.WALLET:
        ruling = Ruling("pass", _reach(play, review) + _decided_again(play), cases)
    elif check.id == ids.REFUSALS:
        ruling = Ruling("pass", _other_ways_to_refuse(play), cases)
    gap = play.cut_short or _gap(check, play, review.evidence)
    return Ruling("not_tested", gap, cases) if gap and ruling.status != "fail" else ruling


def _judge_cards(check: Check, review: Review) -> Ruling:
    play, gap = review.evidence.table or TablePlay(), chance.gaps_of(review, "table").dealers
    if "table" not in chance.cards_of(review).gaps:
        return Ruling("not_tested", play.cut_short)
    if check.id == ids.FRESH_STARTS:
        return chance.fresh_starts(play.starts, review)
    if check.id == ids.CONNECTIONS:
        return chance.connections(check, review, play.starts, ["table"])
    if check.id == ids.PRIZES:
        return chance.prizes(check, review, ["table"])
    if check.id == ids.CIRCUMSTANCES:
        topics = [
            topic for topic in (*OF_THE_BET, *OF_THE_PLAY) if topic != SEAT or review.evidence.spec.table.hands > 1
        ]
        return chance.dependence(check, review, "table", topics, gap)
    return chance.statistical(check, review, ["table"], gap)


def unpaid_at_the_table(review: Review) -> str:
    seen = [each for source, each in review.evidence.settlements.items() if source.op == "table"]
    return never_paid(seen, review.evidence.spec, review.diagnosis.game)


def _reach(play: TablePlay, review: Review) -> str:
    missed = unpaid_at_the_table(review)
    sessions = f", in {play.sessions} sessions at a time" * (play.sessions > 1)
    wallets = f", with wallets of up to {money(play.wallets.largest)}"
    played = f"Long play ran to {counted(play.rounds, 'round')}{sessions}{wallets}."
    return played + f" None reached: {missed}." * bool(missed)


def _decided_again(play: TablePlay) -> str:
    again, at_once = play.cases[ids.DECIDED_AGAIN], play.cases[ids.DECIDED_AT_ONCE]
    also = f", and {at_once:,} at the same moment as another" * bool(at_once)
    return f" {counted(again, 'decision')} were sent again{also}, to no effect." * (again > 1)


def _other_ways_to_refuse(play: TablePlay) -> str:
    errors = counted(play.cases[ids.REFUSED_BY_ERROR], "request")
    said = {
        ids.SIDE_BY_SIDE: "The game lets a second round be dealt beside an open one, and both can be played.",
        ids.REFUSED_BY_ERROR: f"It answered {errors} with an error, in place of the refusal that was due.",
    }
    return " ".join(sentence for case, sentence in said.items() if play.cases[case])


def _never_at_the_maximum(play: TablePlay, spec: Spec) -> str:
    limited = [wager for wager in spec.wagers if spec.stake_rule(wager).most]
    untaken = [label(wager) for wager in limited if not play.cases[f"{ids.AT_THE_MAXIMUM}, {wager}"]]
    return listed(untaken) if untaken else ""


def _chipless_gap(check: Check, play: TablePlay, spec: Spec) -> str:
    cases, ways = play.cases, _other_ways_to_refuse(play)
    if check.id in (ids.WALLET, ids.PLAY_BET, ids.REFUSALS) and not (
        cases[ids.WALLET_AT_THE_END] or cases[ids.WALLET_AT_THE_DEAL]
    ):
        return "The game showed no balance in play, so what became of the wallet was not seen."
    if check.id in (ids.WALLET, ids.REFUSALS) and cases[ids.UNCLEAR]:
        return "The wallet goes wrong in plain play too, so the effect of what must be refused could not be told."
    if check.id == ids.REFUSALS and not cases[ids.BEYOND_THE_WALLET]:
        why = "The wallet could not be brought below the top stake"
        return f"{why}, so {ids.BEYOND_THE_WALLET} was not tried. All else was refused. {ways}".strip()
    if check.id == ids.LIMITS and (untaken := _never_at_the_maximum(play, spec)):
        return f"No bet at the maximum was seen taken on {untaken}. The wallet may have been too small."
    timed = any(spec.table.when_paid(wager) != "unstated" for wager in spec.wagers)
    if check.id == ids.TIMING and timed and not cases[ids.WALLET_AT_THE_DEAL]:
        return "No balance shows the stakes taken at the deal, so when a side bet is paid was not seen."
    return ""


def _whole_deck(test: WholeDeckTest) -> Ruling:
    if fault := test.fault():
        return Ruling("fail", fault, test.pairs)
    few = "Too few rounds could be played one after another."
    return Ruling("pass", "", test.pairs) if test.enough else Ruling("not_tested", few, test.pairs)


def _leaks(check: Check, play: TablePlay, review: Review) -> Ruling:
    if not (leaks := play.leaks):
        return Ruling("not_tested", play.cut_short)
    leak, rounds, gap, cases = leaks.dealer, leaks.dealer_rounds, leaks.dealer_gap, play.cases[check.id]
    if check.id == ids.HIDDEN_NEXT_DEAL:
        leak, rounds, gap, cases = leaks.next_deal, leaks.next_deal_rounds, leaks.next_deal_gap, leaks.next_deal_rounds
    unfair = any(each.source == "table" for each in decision.failures(chance.cards_of(review).attempts))
    if leak and unfair:
        return Ruling("not_tested", "The cards are not dealt fairly, so a leak cannot be told from their bias.", cases)
    if leak:
        return Ruling("fail", leak.sentence, cases)
    if gap or leaks.next_deal:
        return Ruling("not_tested", gap or "Cards can be foretold even before they are dealt.", cases)
    if rounds:
        return Ruling("pass", "", cases)
    unsent = "The engine gave no `sent`, so what reaches the player's device was not seen."
    return Ruling("pass" if cases else "not_tested", unsent, cases)


def _gap(check: Check, play: TablePlay, evidence: Evidence) -> str:
    """Why a check that found nothing cannot be called passed."""
    spec, betting = evidence.spec, evidence.betting
    needed = {ids.CONTROLS: spec.table.controls, ids.VOID: ("void",)}.get(check.id, ())
    if (
        check.id == ids.LIMITS
        and any(rule.most for rule in _stake_rules(spec))
        and "double_and_deal" in spec.table.controls
    ):
        needed = ("double_and_deal",)
    if play.chipless and (gap := _chipless_gap(check, play, spec)):
        return gap
    if play.wallets.ran_dry and check.id in (ids.CONTROLS, ids.REFUSALS, ids.LIMITS, ids.SEATS, ids.VOID):
        return "The test account ran out of money."
    unreached = {
        ids.REFUSALS: ids.BEYOND_THE_WALLET * (not play.cases[ids.BEYOND_THE_WALLET]),
        ids.LIMITS: ids.AT_THE_MAXIMUM * bool(_never_at_the_maximum(play, spec)),
    }
    if (needs := unreached.get(check.id)) and not play.wallets.can_be_set:
        return f"The test account's balance cannot be set, and {needs} could not be tried with it."
    if check.id == ids.CONTROLS and play.chipless:
        return "The game takes its bets with the deal, so the controls that place them were not seen."
    if check.id == ids.CONTROLS and play.bets_with_deal:
        return "The game takes its bets with the deal, so the controls that place them are the adapter's own."
    if lacking := [name for name in needed if name not in play.actions]:
        return f"The engine's table does not offer {', '.join(f'`{name}`' for name in lacking)}."
    if untried := [name for name in needed if not play.cases[name]]:
        why = "Another fault" if play.breaches else "The stakes allowed"
        return f"{why} kept `{untried[0]}` from being tried."
    if check.id == ids.SEATS and play.seats < spec.table.hands:
        return f"The rules allow {spec.table.hands} hands, and the engine's table seats {play.seats}."
    if check.id in (ids.WALLET, ids.LIMITS) and betting.wagers != spec.wagers:
        return "The engine does not take every wager in the spec."
    return betting.shortfall() if check.id == ids.LIMITS else ""


def _stake_rules(spec: Spec) -> list[StakeRule]:
    return [spec.stake_rule(wager) for wager in spec.wagers]


def _if_offered(has_a_rule: Callable[[Spec], object] = bool) -> Callable[[Evidence], bool]:
    return lambda evidence: bool(evidence.table and evidence.table.seats and has_a_rule(evidence.spec))


def _has_cards_of_its_own(evidence: Evidence) -> bool:
    """Where a black box deals in no other way, the `shuffle` checks answer for the table's cards."""
    return _if_offered()(evidence) and not evidence.only_a_table


def _times_a_payment(spec: Spec) -> bool:
    alone = not all(rule.needs for rule in _stake_rules(spec)[1:])
    return alone or any(spec.table.when_paid(wager) != "unstated" for wager in spec.wagers)


_BY_MODEL = "Long sessions are played, and ones set to try each rule. Each answer is held against a model of the table."
_Check = partial(Check, required=False, method=_BY_MODEL, applies=_if_offered(), judge=_judge)
_CardsCheck = partial(_Check, judge=_judge_cards, applies=_has_cards_of_its_own)

CHECKS = (
    _Check(
        id=ids.CONTROLS,
        title="Bet controls",
        rule="Each bet control that the rules list puts on, or takes off, exactly the chips that it should.",
    ),
    _Check(
        id=ids.LIMITS,
        title="Table limits",
        rule="The minimum and maximum apply to each spot by itself, also after doubling.",
        applies=_if_offered(lambda spec: any(rule.least or rule.most for rule in _stake_rules(spec))),
    ),
    _Check(
        id=ids.REFUSALS,
        title="Actions that must be refused",
        rule="A bet beyond the balance, a bet of zero or less and an action out of turn are refused, to no effect.",
    ),
    _Check(id=ids.PLAY_BET, title="The Play bet", rule="The Play bet equals the Ante exactly."),
    _Check(
        id=ids.TIMING,
        title="When wagers are paid",
        rule="A round with no Ante ends at the deal, and Pair Plus beside an Ante is paid when the rules say.",
        applies=_if_offered(_times_a_payment),
    ),
    _Check(
        id=ids.WALLET,
        title="The wallet at the table",
        rule="A round moves the wallet by exactly what the rules say, once.",
    ),
    _Check(
        id=ids.HIDDEN_DEALER,
        title="The dealer's cards stay hidden",
        rule="Nothing that the player is sent before deciding shows the dealer's cards.",
        method="`dealer` and `result` must wait for the last decision. Nothing in `sent`, in any form, may foretell "
        "the dealer's hand or the outcome better than chance; false alarms are under 1 in a billion.",
    ),
    _Check(
        id=ids.HIDDEN_NEXT_DEAL,
        title="The next deal stays hidden",
        rule="Nothing that the player is sent foretells cards that are yet to be dealt.",
        method="The same search, of all that is sent from one deal up to the next, against the cards of the next.",
    ),
    _Check(
        id=ids.SEATS,
        title="Several hands",
        rule="All hands come from one deck, meet one dealer hand and settle apart; a fold touches only its own seat.",
        applies=_if_offered(lambda spec: spec.table.hands > 1),
    ),
    _Check(
        id=ids.WHOLE_DECK,
        title="A whole deck each round",
        rule="Every card is back in the deck for the next round.",
        method="Every card must appear, and cards must come again in the next round as often as a whole deck gives; "
        "false alarms are under 5 in 100 million.",
    ),
    _CardsCheck(
        id=ids.FAIR_DEAL,
        title="The cards dealt at the table are fair",
        rule="The hands dealt at the table, to every seat and to the dealer, come from a fair shuffle.",
        method="The table is played as real players do, and every card shown is put to the tests of dealt rounds.",
    ),
    _CardsCheck(
        id=ids.CIRCUMSTANCES,
        title="The table's cards do not depend on the bet or the play",
        rule="The cards are the same in law whoever plays, however they bet and however the play has gone.",
        method="The player's hand, and the dealer's luck given that hand, are set against their exact odds in each "
        "band of the stake and its last change, the wagers, the decision, the seat, the streak, the balance, the "
        "house's running hold and the engine's age.",
    ),
    _CardsCheck(
        id=ids.PRIZES,
        title="Every prize is dealt at the table",
        rule="Each hand that wins a prize comes as often as its exact odds say.",
        method="Each line of each pay table is counted against its exact binomial law. Those too rare for the sample "
        "are named.",
    ),
    _CardsCheck(
        id=ids.FRESH_STARTS,
        title="Each start of the table deals new cards",
        rule="The table's shuffle is not seeded with a fixed number or with the time in seconds.",
        method="The engine is started several times at one moment, and the first ten rounds at each are compared.",
    ),
    _CardsCheck(
        id=ids.CONNECTIONS,
        title="A server's tables deal fairly at the same time",
        rule="Connections are dealt different cards, and play that overlaps does not spoil the shuffle.",
        method="Several connections are opened together and their first rounds compared. They play at the same time, "
        "and all their cards are tested as one sample.",
        applies=lambda evidence: _has_cards_of_its_own(evidence) and not evidence.restartable,
    ),
    _Check(id=ids.VOID, title="Voided rounds", rule="A voided round pays nothing and returns every stake."),
    _Check(
        id=ids.ANSWERS,
        title="The live table answers",
        rule="The table answers every action, without throwing, dying or hanging.",
        applies=lambda evidence: True,
    ),
)
