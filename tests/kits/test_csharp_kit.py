"""What only the C# kit has; test_every_kit.py has the rest. The scenarios are in adapters/csharp/OnlyCSharp.cs."""

import subprocess
from itertools import combinations

import pytest

from tcpverify.game.cards import CARDS
from tests.kits.talk import run, talk
from tests.kits.test_every_kit import DEAL, HAND, HELLO, Refusal, Saying, about, lines, settle

DEALERS = list(combinations([card for card in CARDS if card not in ("Td", "As", "2c")], 3))


@pytest.fixture
def ask(csharp_kit):
    return lambda scenario, *requests: [
        reply.get("results", reply.get("error")) for reply in talk([*csharp_kit, scenario], *requests)
    ]


def swept(ask, scenario):
    ((sweep,),) = ask(scenario, settle(HAND, op="sweep"))
    return [sweep["outcomes"][ord(mark) - 48] for mark in sweep["index"]]


def test_the_engines_enums_are_matched_by_name_and_not_by_value(ask):
    assert ask("enums", about("qualifies", HAND, "TdAs2d"), {"op": "shuffle", "count": 1}) == [[True, False], [HAND]]


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [("foreign-enums", "Farbe has no member Clubs"), ("unordered", "Int32[] is not IComparable"), ("boolean", "Beats")],
)
def test_a_slip_that_compiles_is_named(csharp_kit, scenario, cause):
    done = run([*csharp_kit, scenario], HELLO)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr


def test_nan_is_no_score(ask):
    assert ask("scores", about("compare", DEAL, DEAL)) == [[Saying("cannot be compared"), -1]]


def test_a_stake_has_its_places_and_no_fraction_of_a_decimal_is_rounded_away(ask):
    """thirds: as returned. Gives in turn the Ante's number of places, and 1 / 3 * 3 as a line and as a balance."""
    not_whole = Saying("not a whole number")
    assert ask("thirds", settle(DEAL, DEAL, DEAL)) == [[lines(90, -110, -70), not_whole, not_whole]]


def test_errors_name_their_cause_and_a_missing_assembly_is_no_fault_of_the_game(ask):
    thrown, unloaded = ask("errors", settle(DEAL, DEAL, DEAL), settle(DEAL))
    assert thrown == [
        {"error": "TimeoutException: late, caused by IOException: cut"},
        {"error": "Speechless"},
        {"error": "FileNotFoundException: no pay table"},
    ]
    assert unloaded == Refusal("lacks the assembly Acme")


def test_sent_is_what_a_serialiser_would_write(ask):
    ((_, refused),) = ask("sent", about("table", {"do": "open", "balance": 1}, {"do": "deal", "bets": {}}))
    assert refused["sent"] == [
        {"Marked": "Td", "Sometimes": "Td", "Trumps": "Club"},
        {"Inside": "Td"},
        {"hole": ["3h"]},
        [{"Key": "Td", "Value": True}],
        {'a"b': -0.5, "c": "NaN"},
        "4h",
        "Td",
        {"Hole": "??"},
        {"Up": "Td", "Trumps": "Club"},
    ]


def test_a_sweep_makes_anew_the_cards_that_can_be_changed(ask):
    """changed-cards: hands are descending. Pays the rank of each hand's first card, and then raises it."""
    assert swept(ask, "changed-cards") == [lines(14, CARDS.index(high) // 4 + 2, 0) for _, _, high in DEALERS]


def test_a_running_balance_is_swept_by_its_change(ask):
    """wallet: the balance grows by 1 for each of the dealer's kings."""
    assert swept(ask, "wallet") == [{"net": "".join(dealer).count("K")} for dealer in DEALERS]


def test_the_streams_are_utf_8_with_bare_line_feeds_whatever_the_console_is(csharp_kit):
    requests = '\ufeff{"id":1,"op":"hello"}\r\n\r\n{"id":2,"op":"\u2660"}\r\n'.encode()
    latin = {"LC_ALL": "en_US.ISO-8859-1"}
    done = subprocess.run([*csharp_kit, "strength"], input=requests, env=latin, capture_output=True, check=True)
    assert done.stdout.startswith(b'\n{"id":1,"protocol":1,')
    assert done.stdout.endswith(b'}\n\n{"id":2,"error":"op is \\u0027\\u2660\\u0027; use one of compare"}\n')
