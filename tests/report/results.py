"""Results built by hand. Their figures are only there to be drawn."""

from msgspec.structs import replace

from tcpverify.game.spec import Assumption, Claim, Example, Rules, Spec
from tcpverify.result.model import (
    CheckResult,
    ClaimResult,
    Counterexample,
    EngineInfo,
    FileDigest,
    Finding,
    Parties,
    Result,
    Return,
    SpecInfo,
)
from tcpverify.result.shuffle import Attempt, ShuffleEvidence, Statistic

SPEC = Spec(
    name="Three Card Stud",
    rules=Rules("Q", "lowest", "push", "paid", "unstated"),
    pays={
        "ante_bonus": {"straight": 1, "three_of_a_kind": 4, "straight_flush": 5},
        "pair_plus": {"pair": 1, "flush": 3, "straight": 6, "three_of_a_kind": 30, "straight_flush": 40},
    },
    claims=(Claim("92.72%"),),
    examples=(Example("9c8d7h", {"ante": 500}, name="A straight", erratum="The sheet omits the bonus."),),
    assumptions=(Assumption("A tie returns both stakes."),),
)
TIE = Counterexample(
    player="QcTd2h",
    dealer="QdTh2s",
    bets={"ante": 500},
    decision="play",
    expected={"ante": 0, "play": 0, "net": 0},
    actual={"ante": -500},
)
RETURNS = [
    Return(wager="ante", basis="initial", spec="49181/50896", engine="49181/50896", rests_on="Every pair."),
    Return(wager="ante", basis="total", spec="9799/10000", engine="9799/10000", rests_on="Every pair."),
    Return(wager="pair_plus", basis="initial", spec="5123/5525", engine="5123/5525", rests_on="Every hand."),
]
CLAIM = ClaimResult(
    printed="92.72%",
    wager=None,
    basis=None,
    holds_for_spec=True,
    holds_for_engine=True,
    explanation="It is the Pair Plus return, the lowest on the table.",
)


def check(id, status="pass", **fields):
    usual = {
        "title": id.partition(".")[2].replace("-", " ").capitalize(),
        "rule": "Equal hands push: the Ante and the Play bet both come back to the player.",
        "method": "Each strength is settled against itself.",
        "required": True,
        "cases": 0 if status == "not_tested" else 22_100,
    }
    return CheckResult(id=id, status=status, **usual | fields)


def attempt(p=0.4, threshold=0.01):
    statistic = Statistic(
        check="shuffle.card-position",
        name="card by position",
        source="shuffle",
        law="chi-square, 2,601 degrees of freedom",
        value=2618.4,
        p=p,
        adjusted_p=min(1, 2 * p),
        detail="The ace of spades comes first too often.",
    )
    return Attempt(samples={"shuffle": 300_000}, threshold=threshold, alarm=2 * p < threshold, statistics=[statistic])


def shuffle(*attempts):
    return ShuffleEvidence(attempts=list(attempts), decision_rule="An alarm is retested once.", false_alarm_rate=1e-5)


def bare(**fields):
    usual = Result(
        verdict="incomplete",
        id="20260105-4f2a",
        tool_version="0.1.0",
        started="2026-01-05T09:30:00Z",
        finished="2026-01-05T09:30:41Z",
        profile="standard",
        scope=["spec", "hands", "payouts", "rtp", "shuffle"],
        checks=[],
    )
    return replace(usual, **fields)


def passing(**fields):
    wallet = check("payouts.wallet", "not_tested", required=False, detail="The engine sends no net.")
    usual = bare(
        verdict="pass",
        seed=0,
        spec=SpecInfo(source="stud", sha256="4f" * 32, content=SPEC),
        engine=EngineInfo(
            kind="command",
            target="node engine.js",
            name="Acme Stud",
            version="2.3.1",
            stakes_used=(100, 10**6),
        ),
        checks=[check("hands.ordering", coverage="exhaustive"), check("payouts.ties"), wallet],
        returns=RETURNS,
        best_play="Play queen, six, four or better.",
        claims=[CLAIM],
        shuffle=shuffle(attempt()),
    )
    return replace(usual, **fields)


def failing(**fields):
    usual = passing(
        verdict="fail",
        checks=[
            check("hands.ordering"),
            check("payouts.ties", "fail", counterexamples=[TIE], detail="616 ties were lost."),
            check("rtp.claim", "fail", caused_by=["F1"]),
            check("shuffle.card-position", "fail", counterexamples=[Counterexample(note="Twice running.")]),
        ],
        findings=[
            Finding(id="F1", check="payouts.ties", sentence="A tie loses the Ante.", counterexample=TIE),
            Finding(id="F2", check="shuffle.card-position", sentence="The shuffle is biased."),
        ],
        returns=[
            replace(RETURNS[0], engine_best_play="97/100"),
            replace(RETURNS[2], engine="5397/5525"),
        ],
        claims=[replace(CLAIM, holds_for_engine=False)],
        shuffle=shuffle(attempt(0.0002), attempt(0.0, 0.001)),
    )
    return replace(usual, **fields)


def incomplete(**fields):
    usual = passing(
        verdict="incomplete",
        checks=[check("hands.ordering"), check("payouts.ties", "not_tested", detail="It offers no settle.")],
        returns=[replace(row, engine=None, rests_on="It offers no settle.") for row in RETURNS],
        claims=[replace(CLAIM, holds_for_engine=None)],
        shuffle=None,
    )
    return replace(usual, **fields)


def saying(text):
    """A failure with `text` wherever an engine or a spec has a say."""
    case = Counterexample(player=text, expected={"ante": 0}, actual={"error": text, text: text}, note=text)
    spec = replace(SPEC, name=text, description=text, assumptions=(Assumption(text),))
    file = FileDigest(path=text, sha256="", named=True)
    return failing(
        id=text,
        spec=SpecInfo(source=text, sha256="", content=spec),
        engine=EngineInfo(kind="command", target=text, name=text, version=text, ops=[text], output=text, files=[file]),
        parties=Parties(tester=text, customer=text, authoriser=text),
        reproduce=text,
        checks=[check("payouts.ties", "fail", detail=text, counterexamples=[case])],
        findings=[Finding(id="F1", check="payouts.ties", sentence=text, counterexample=case, assumptions=[text])],
        problems=[text],
        notes=[text],
    )
