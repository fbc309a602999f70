import json
from itertools import count

import numpy as np
import pytest

from tcpverify.auditing.dealing import Dealing
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import EngineFault, read_reply
from tcpverify.engines.transport import Output
from tcpverify.evidence.observations import Source
from tcpverify.evidence.offer import Hello
from tcpverify.evidence.record import Evidence
from tcpverify.game.cards import join_cards
from tcpverify.judge.checks.shuffle import CHECKS
from tcpverify.judge.tally import Tally
from tcpverify.report.folder import write_folder
from tcpverify.report.terminal import print_summary
from tests.memory import BRIEF, STUD, judged
from tests.stats.dealing import as_logged, fair, redrawing, strength

NAMES = [check.id.removeprefix("shuffle.") for check in CHECKS[:12]]
PASSED = dict.fromkeys(NAMES, "pass")
NO_ROUNDS = PASSED | dict.fromkeys(("real-deal", "stakes-and-decisions", "circumstances"), "not_tested")
NO_DECKS = {"deck-order": "not_tested"}


class Fake:
    """An engine in this process. Each op is a function of a generator and the request."""

    def __init__(self, ops, seed):
        self.ops, self.rng, self.output = ops, np.random.default_rng(seed), Output()
        self.pid = None

    def exchange(self, request, timeout, longest):
        request = json.loads(request)
        if request["op"] == "hello":
            reply = {"protocol": 1, "ops": list(self.ops)}
        else:
            reply = {"results": self.ops[request["op"]](self.rng, request)}
        line = json.dumps({"id": request["id"], **reply}).encode()
        return read_reply(line), line

    def close(self):
        pass


def decks(shuffle=fair, cards=52):
    return lambda rng, request: [join_cards(d) for d in shuffle(rng, request["count"])[:, :cards].tolist()]


def rounds(shuffle=fair, hide=True):
    def deal(rng, request):
        folded = hide and request.get("decision") == "fold"
        return [{"player": d[:6], "dealer": None if folded else d[6:]} for d in decks(shuffle, 6)(rng, request)]

    return deal


def best_play(rng, request):
    return [
        {"player": join_cards(row[:3]), "dealer": None, "decision": "fold", "result": {"ante": -1}}
        if row[3] == 255
        else {"player": join_cards(row[:3]), "dealer": join_cards(row[3:]), "decision": "play"}
        for row in as_logged(fair(rng, request["count"])).tolist()
    ]


def changed(op, change, rows=None):
    number = count()
    return lambda *args: [change(r) if rows is None or next(number) in rows else r for r in op(*args)]


def dealt(connect, size=2_000, tally=None, kind="command", wagers=("ante",), ops=()):
    """The result of the `shuffle` area alone, and the problems met."""
    target, hello = Target(kind, (), connect, 30), Hello(ops=tuple(ops), wagers=wagers)
    profile = BRIEF._replace(decks=size)
    evidence = Evidence(spec=STUD, areas=("shuffle",), profile=profile, hello=hello, restartable=target.restartable)
    dealing = Dealing(target, evidence, tally or Tally(STUD), 0, lambda *_: None)
    dealing.draw()
    dealing.decide()
    return judged(evidence), target.problems


def run(*, restarted=None, **options):
    starts, ops = count(), {op: options.pop(op) for op in ("shuffle", "rounds") if op in options}

    def connect(_):
        start = next(starts)
        return Fake(restarted if start and restarted else ops, start)

    result, problems = dealt(connect, ops=ops, **options)
    checks = {check.id.removeprefix("shuffle."): check for check in result.checks}
    return {name: checks[name].status for name in NAMES}, checks, result, problems


@pytest.mark.parametrize(
    ("ops", "expected"),
    [
        ({"shuffle": decks(), "rounds": rounds()}, PASSED),
        ({"rounds": rounds()}, PASSED | NO_DECKS),
        ({"rounds": best_play}, PASSED | NO_DECKS),
        ({"shuffle": decks()}, NO_ROUNDS),
        ({"shuffle": decks(cards=6)}, NO_ROUNDS | NO_DECKS),
        ({"shuffle": changed(decks(cards=9), lambda deck: deck[:12], {1_500})}, NO_ROUNDS | NO_DECKS),
        ({}, dict.fromkeys(NAMES, "not_tested")),
    ],
)
def test_fair_engines(ops, expected):
    statuses, _, _, problems = run(**ops)
    assert statuses == expected
    assert not problems


def sometimes(shuffle, share):
    return lambda rng, count: np.where(rng.random((count, 1)) < share, shuffle(rng, count), fair(rng, count))


mildly_biased = sometimes(redrawing, 0.45)


def test_a_bias_is_confirmed_on_a_new_start():
    statuses, _, result, _ = run(shuffle=decks(mildly_biased))
    assert statuses["dealt-hands"] == "fail"
    assert [(a.samples, a.alarm) for a in result.shuffle.attempts] == [({"shuffle": n}, True) for n in (2030, 6030)]
    assert not result.cautions


def test_a_cleared_alarm_goes_wherever_the_verdict_does(capsys, tmp_path):
    statuses, checks, result, _ = run(shuffle=decks(mildly_biased), restarted={"shuffle": decks()})
    assert statuses == NO_ROUNDS
    assert [attempt.alarm for attempt in result.shuffle.attempts] == [True, False]
    assert "alarm" in checks["dealt-hands"].detail
    print_summary(result, tmp_path)
    write_folder(result, tmp_path, None)
    page_one = (tmp_path / "report.html").read_text(encoding="utf-8").split('id="summary"')[1].split("</section>")[0]
    assert all("raised an alarm" in text for text in (capsys.readouterr().out, page_one))


def test_a_crooked_first_start_is_not_cleared_by_a_fair_second():
    statuses, *_ = run(rounds=rounds(redrawing), restarted={"rounds": rounds()})
    assert statuses["dealt-hands"] == "fail"


def test_an_alarm_with_a_broken_retest_does_not_pass():
    statuses, *_ = run(shuffle=decks(mildly_biased), restarted={"shuffle": lambda *_: []})
    assert statuses["dealt-hands"] == "error"


def test_a_missing_card_is_named():
    _, checks, *_ = run(shuffle=changed(decks(), lambda deck: deck.replace("As", "")[:12]))
    assert "The ace of spades was never dealt; 234 expected." in checks["card-position"].detail


def test_a_fair_shuffle_that_the_round_ignores():
    same = changed(rounds(), lambda _: {"player": "2c2d2h", "dealer": "2s3c3d"})
    statuses, *_ = run(shuffle=decks(), rounds=same)
    assert {name for name, status in statuses.items() if status != "pass"} >= {"real-deal", "fresh-starts"}
    assert statuses["card-position"] == statuses["dealt-hands"] == "pass"


def test_a_redrawing_dealer_with_only_rounds():
    statuses, checks, *_ = run(rounds=rounds(redrawing))
    assert statuses["dealt-hands"] == statuses["real-deal"] == "fail"
    assert "outranked" in checks["dealt-hands"].detail


@pytest.mark.parametrize(
    ("ops", "note"),
    [
        ({"shuffle": changed(decks(), lambda deck: deck[:-2] + deck[:2], {900})}, "comes twice"),
        ({"shuffle": changed(decks(), lambda deck: deck[:-2] + deck[:2])}, "comes twice"),
        ({"shuffle": changed(decks(), lambda deck: "??" + deck[2:], {0})}, "'??' is not a card"),
        ({"shuffle": changed(decks(), lambda deck: deck[2:] + "undefined", {900})}, "undefined"),
        ({"shuffle": changed(decks(), lambda deck: deck[2:], {900})}, "51 cards"),
        ({"rounds": changed(rounds(), lambda r: r | {"dealer": r["player"]}, {900})}, "comes twice"),
        ({"rounds": changed(rounds(), lambda r: r | {"player": "As\u00e9?2c"}, {900})}, "not a card"),
        ({"rounds": changed(rounds(), lambda r: {"player": "2c3c", "dealer": "4c5c6c7c"}, {900})}, "three"),
    ],
)
def test_unsound_cards_fail(ops, note):
    statuses, checks, _, problems = run(**ops)
    assert statuses["integrity"] == "fail"
    assert note in checks["integrity"].counterexamples[0].note
    assert not problems


@pytest.mark.parametrize(
    "ops",
    [
        {"shuffle": changed(decks(), lambda deck: deck.replace("T", "10"))},
        {"shuffle": changed(decks(cards=6), lambda deck: deck.replace("T", "10"))},
        {"shuffle": changed(decks(), lambda deck: deck.replace("c", "c "))},
        {"shuffle": changed(decks(), str.upper)},
        {"shuffle": changed(decks(), lambda deck: deck.replace("A", "1"))},
        {"shuffle": changed(decks(), list)},
        {"shuffle": decks(cards=5)},
        {"rounds": decks()},
        {"rounds": changed(rounds(), lambda r: r | {"player": r["player"].replace("T", "10")})},
        {"rounds": changed(rounds(), lambda r: r | {"dealer": None})},
    ],
)
def test_other_spellings_and_types_break_the_protocol(ops):
    statuses, _, _, (problem,) = run(**ops)
    assert "Hint" in problem
    assert set(statuses.values()) <= {"error", "not_tested"}


def die(*_):
    raise EngineFault("The engine died: boom.")


@pytest.mark.parametrize(
    "ops",
    [
        {"shuffle": die},
        {"shuffle": changed(decks(), lambda _: {"error": "boom"}, {1_900})},
        {"rounds": changed(rounds(), lambda _: {"error": "boom"}, {1_900})},
    ],
)
def test_an_engine_that_throws_or_dies_fails(ops):
    statuses, checks, *_ = run(**ops)
    assert statuses == dict.fromkeys(NAMES, "not_tested") | {"answers": "fail"}
    assert "boom" in checks["answers"].detail


def test_a_failure_outlasts_a_protocol_error():
    repeated = changed(decks(), lambda _: join_cards(range(52)), {5, 50})
    statuses, *_ = run(shuffle=changed(repeated, list, {1_900}))
    assert (statuses["duplicates"], statuses["card-position"]) == ("fail", "error")


def test_too_little_to_go_on_is_not_a_pass():
    assert run(size=969, shuffle=decks())[0]["card-position"] == "not_tested"
    always_folds = changed(rounds(), lambda r: r | {"dealer": None, "decision": "fold"})
    statuses, *_ = run(rounds=always_folds)
    assert statuses["dealt-hands"] == statuses["real-deal"] == "not_tested"


def test_every_round_is_handed_on():
    def with_results(rng, request):
        return [{"result": {"ante": 1}} | dealt for dealt in best_play(rng, request)]

    run(rounds=with_results, tally=(tally := Tally(STUD)))
    seen = tally.of(Source.ROUNDS)
    assert {bet.decision for bet in seen.by_bet()} == {"play", "fold"}
    assert seen.weight.sum() >= 2_000
    assert seen.player.shape == seen.dealer.shape == (len(seen), 3)
    assert (seen.dealer[:, 0] == 255).tolist() == seen.folded.tolist()
    assert seen.line("ante").tolist() == [-1 if folded else 1 for folded in seen.folded]


def worse_for_the_player(rng, count):
    cards = fair(rng, count)
    swap = (strength(cards[:, :3]) > strength(cards[:, 6:9])) & (rng.random(count) < 0.5)
    cards[swap, :3], cards[swap, 6:9] = cards[swap, 6:9], cards[swap, :3]
    return cards


def high(request):
    return request["bets"]["ante"] >= 10_000


def played(request):
    return request["decision"] == "play"


@pytest.mark.parametrize(
    ("cheat", "when", "hide", "words"),
    [
        (worse_for_the_player, high, True, "stake was at least 100.00, the player"),
        (worse_for_the_player, played, True, "In rounds to be played, the player"),
        (redrawing, high, True, "stake was at least 100.00, the dealer"),
        (redrawing, played, False, "played, the dealer"),
    ],
)
def test_cards_that_depend_on_the_bet(cheat, when, hide, words):
    def deal(rng, request):
        return rounds(cheat if when(request) else fair, hide)(rng, request)

    statuses, checks, *_ = run(size=10_000, rounds=deal)
    assert statuses["stakes-and-decisions"] == "fail"
    assert words in checks["stakes-and-decisions"].detail


def test_a_bias_at_every_stake_is_not_blamed_on_the_stake():
    statuses, *_ = run(rounds=rounds(worse_for_the_player, hide=False))
    assert (statuses["real-deal"], statuses["stakes-and-decisions"]) == ("fail", "pass")


def test_a_pass_names_what_could_not_be_compared():
    assert run(rounds=rounds())[1]["stakes-and-decisions"].detail.endswith(": the wagers and the decision.")
    checks = run(rounds=rounds(hide=False), wagers=("ante", "pair_plus"))[1]
    assert not checks["stakes-and-decisions"].detail
    assert checks["circumstances"].detail.endswith(": the seat and the balance.")
    assert checks["prizes"].detail.endswith("three of a kind, straight flush and Mini Royal.")


def test_an_engine_behind_a_url_is_not_said_to_restart():
    statuses, checks, result, _ = run(kind="http", shuffle=decks())
    evidence = result.shuffle
    assert checks["connections"].status == "pass"
    assert (statuses["fresh-starts"], checks["fresh-starts"].required) == ("not_tested", False)
    assert "new connection" in evidence.decision_rule
    assert "new start" not in evidence.decision_rule
    assert run(shuffle=decks())[1]["fresh-starts"].required


def test_a_second_start_that_fails_is_not_a_failed_check():
    statuses, _, _, (problem,) = run(shuffle=decks(), restarted={"shuffle": lambda *_: []})
    assert statuses == NO_ROUNDS | {"fresh-starts": "error"}
    assert "at once" in problem


def test_the_evidence_says_what_a_pass_means():
    evidence = run(shuffle=decks(cards=6), rounds=rounds())[2].shuffle
    assert [r.positions for r in evidence.residuals] == [list("123456"), ["player", "dealer"]]
    family = len(evidence.attempts[0].statistics)
    assert [(s.sample, s.tests, s.seed_bits) for s in evidence.sensitivity] == [
        (2_030, family, None),
        (2_174, family, None),
    ]
    assert evidence.limits
