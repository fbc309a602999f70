"""Rows that belong together are joined, wherever they stand."""

import random
from decimal import Decimal

import pytest

from tcpverify.sources.logs.rounds.formats import text
from tests.logs.back_office import (
    as_csv,
    audited,
    expected,
    hands_in,
    owed,
    play,
    reasons,
    saved,
    staked,
    voids_in,
    without,
)

ROWS = play()
SETTLED = [row | {"status": "SETTLED"} for row in ROWS]
WON = next(row for row in SETTLED[5:] if row["net"] > 0 and row["net"] not in (staked(row), staked(row) - row["ante"]))
OTHERS, ID = [row for row in SETTLED if row is not WON], WON["round_id"]
NO_CARDS = {"player": "", "dealer": "", "decision": ""}
BACK = WON | {"status": "ROLLBACK", "net": -WON["net"], "ante": -WON["ante"], "pair_plus": -WON["pair_plus"]}


@pytest.mark.parametrize(
    ("rows", "moved"),
    [
        ([WON | {"status": "Voided", "net": 0}], 0),
        ([WON | NO_CARDS | {"status": "CANCELLED", "net": ""}], 0),
        ([WON | {"status": "misdeal", "player": "As", "net": 0}], 0),
        ([WON | {"decision": "void", "net": 0}], 0),
        ([WON | {"status": "VOID", "net": Decimal("-5.01")}], -501),
        ([WON, BACK], 0),
        ([BACK, WON], 0),
        ([WON, BACK | NO_CARDS], 0),
        ([WON, WON | {"status": "reversed", "net": -WON["net"]}], 0),
        ([WON | {"status": "VOID"}, BACK], 0),
        ([WON, BACK | {"net": BACK["net"] - Decimal("0.01")}], -1),
    ],
)
def test_a_voided_round_is_apart_with_all_that_it_moved(tmp_path, monkeypatch, rows, moved):
    monkeypatch.setattr(text, "BLOCK", 2_000)
    log = saved(tmp_path, rows[:1] + OTHERS[:30], OTHERS[30:] + rows[1:])
    assert (hands_in(log), voids_in(log), log.unreadable()) == (expected(OTHERS), {ID: moved}, [])


def test_a_round_settled_again_stands(tmp_path):
    wrong = WON | {"net": WON["net"] + 1}
    rows = [wrong, BACK | {"net": -wrong["net"]}, WON]
    for order in (rows, rows[::-1]):
        log = saved(tmp_path, order)
        assert (hands_in(log), voids_in(log)) == (expected([WON]), {ID: 0})


@pytest.mark.parametrize(
    "rows", [[BACK], [WON, WON | {"status": "VOID"}], [WON, WON | {"status": "VOID", "net": 0}]], ids=str
)
def test_a_void_that_does_not_show_what_the_wallet_did_is_unreadable(tmp_path, rows):
    log = saved(tmp_path, rows)
    assert (voids_in(log), list(reasons(log))) == ({}, [1 + len(rows)])


def test_a_flag_or_a_condition_marks_voids(tmp_path):
    rows = [row | {"net": 0, "is_void": "Y", "code": "9"} if row is WON else row for row in SETTLED]
    assert voids_in(saved(tmp_path, rows)) == {ID: 0}
    assert voids_in(saved(tmp_path, [without(row, "is_void") for row in rows], void=("code=9",))) == {ID: 0}
    assert voids_in(saved(tmp_path, [row | {"status": "NOT_CANCELLED"} for row in ROWS])) == {}


def test_a_real_fault_among_voids_and_footers_is_found_to_the_cent(tmp_path):
    rows = [*OTHERS[1:], OTHERS[0] | {"net": OTHERS[0]["net"] - Decimal("0.07")}, WON, BACK]
    rows.append(WON | NO_CARDS | {"round_id": "7", "status": "VOID", "net": Decimal("-2.50")})
    result = audited(tmp_path, as_csv(rows) + "Total,,,1.00,2.00,,3.00,\n(62 rows)\n")
    assert (result.verdict, owed(result), result.log.voids.count) == ("fail", (257, 0), 2)


def transactions(rows, *, debit=-1, credit=1, stakes=True):
    for row in rows:
        lead = without(row, "net", *(() if stakes else ("ante", "pair_plus")))
        yield lead | {"type": "BET", "amount": debit * staked(row)}
        if back := row["net"] + staked(row):
            yield lead | {"type": "WIN", "amount": credit * back}


def by_wager(rows):
    for row in rows:
        bets = {"ANTE": row["ante"], "PAIR_PLUS": row["pair_plus"], "PLAY": row["ante"] * (row["decision"] == "play")}
        lead = {"round_id": row["round_id"], "player": "", "dealer": ""}
        yield from (lead | {"type": "debit", "bet type": bet, "amount": stake} for bet, stake in bets.items() if stake)
        shown = {"player": row["player"], "dealer": row["dealer"]}
        yield lead | shown | {"type": "credit", "bet type": "", "amount": row["net"] + staked(row)}


WALLET = list(transactions(ROWS))
WALLETS = {
    "signed": WALLET,
    "unsigned": list(transactions(ROWS, debit=1)),
    "the house's signs": list(transactions(ROWS, debit=1, credit=-1)),
    "the amount as net": [without(row, "amount") | {"net": row["amount"]} for row in WALLET],
    "all wins last": sorted(WALLET, key=lambda row: row["type"]),
    "debit and credit": [
        without(row, "amount") | {"Debit" if row["type"] == "BET" else "Credit": abs(row["amount"])} for row in WALLET
    ],
    "a row a wager": list(by_wager(ROWS)),
}


@pytest.mark.parametrize("form", WALLETS)
def test_transactions_are_joined_across_files(tmp_path, form):
    log = saved(tmp_path, WALLETS[form][:41], WALLETS[form][41:])
    assert (hands_in(log), log.unreadable()) == (expected(ROWS), [])


@pytest.mark.parametrize("form", WALLETS)
def test_a_quiet_day_has_only_its_header(tmp_path, form):
    header = as_csv(WALLETS[form]).splitlines(keepends=True)[0]
    log = saved(tmp_path, header, WALLETS[form])
    assert (hands_in(log), log.unreadable()) == (expected(ROWS), [])


def test_transactions_in_any_order(tmp_path):
    assert sorted(hands_in(saved(tmp_path, random.Random(2).sample(WALLET, len(WALLET))))) == expected(ROWS)


def test_seats_of_one_round_stay_apart(tmp_path):
    seats = [row | {"round_id": "1"} for row in ROWS[:6]]
    assert hands_in(saved(tmp_path, list(transactions(seats)))) == expected(seats)


@pytest.mark.parametrize("debit", [-1, 1])
@pytest.mark.parametrize(("short", "moved"), [(0, 0), (Decimal("0.50"), -50)])
def test_a_refund_voids_its_round(tmp_path, debit, short, moved):
    bet = next(transactions([WON], debit=debit)) | NO_CARDS
    refund = bet | {"type": "REFUND", "amount": staked(WON) - short}
    log = saved(tmp_path, [bet, *transactions(OTHERS, debit=debit), refund])
    assert (hands_in(log), voids_in(log)) == (expected(OTHERS), {ID: moved})


def without_win(rows):
    return [row for row in transactions(rows) if (row["round_id"], row["type"]) != (ID, "WIN")]


def test_a_win_never_credited_is_owed(tmp_path):
    assert owed(audited(tmp_path, without_win(SETTLED))) == (100 * (WON["net"] + staked(WON)), 0)


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (without_win([*OTHERS, WON]), "edge of the export"),
        (list(transactions([WON, *OTHERS]))[1:], "no bet"),
        (as_csv(without_win(SETTLED)) + "1000\x00\n", "may belong to it"),
        (
            [r | {"amount": "?"} if (r["round_id"], r["type"]) == (ID, "WIN") else r for r in WALLET],
            "A row of its round",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_round_that_may_have_lost_a_transaction_is_not_judged(tmp_path, content, why):
    log = saved(tmp_path, content)
    assert hands_in(log) == expected(OTHERS)
    assert any(why in reason for reason in reasons(log).values())


def test_whole_bets_are_the_ante_unless_payments_show_side_bets(tmp_path):
    alone = play(side_bets=[0])
    assert hands_in(saved(tmp_path, list(transactions(alone, stakes=False)))) == expected(alone)
    alone[20]["net"] += Decimal("0.03")
    assert owed(audited(tmp_path, list(transactions(alone, stakes=False)))) == (0, 3)
    result = audited(tmp_path, list(transactions(ROWS, stakes=False)))
    assert (result.verdict, result.findings) == ("incomplete", [])
    assert "Export each wager's stake" in result.problems[0]


PUSHED = ROWS[0] | {"player": "As Kd 7c", "dealer": "Jh 9s 4d", "ante": 5, "pair_plus": 0, "decision": "play", "net": 5}
ANTE, PLAY, WIN = ("bet", "ante", -5), ("bet", "play", -5), ("win", "", 15)


def round_of(*moves, signed=True):
    """A round that the dealer does not qualify for, among others. A move is a type, a wager, an amount and more."""
    lead = {"round_id": "7", "player": PUSHED["player"], "dealer": PUSHED["dealer"]}
    own = [lead | dict(zip(("type", "bet type", "amount", "status", "txn id"), move, strict=False)) for move in moves]
    rows = [row | {"amount": row["amount"] * (-1 if row["type"] == "debit" else 1)} for row in by_wager(ROWS)]
    rows = [row | {"txn id": f"t{at}", "status": "OK"} for at, row in enumerate(rows)]
    rows = [
        *(row for row in rows if row["round_id"] < "100030"),
        *own,
        *(row for row in rows if row["round_id"] >= "100030"),
    ]
    return rows if signed else [row | {"amount": abs(row["amount"])} for row in rows]


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize(
    ("moves", "net"),
    [
        ([ANTE, PLAY, ("win", "", 10), ("refund", "play", 5)], 500),
        ([ANTE, ("rollback", "ante", 5), ANTE, PLAY, WIN], 500),
        ([ANTE, ANTE, PLAY, WIN, ("refund", "ante", 5)], 500),
        ([ANTE, PLAY, ("win", "", 20), ("rollback", "", -20), WIN], 500),
        ([(*ANTE, "declined"), ANTE, PLAY, (*WIN, "failed"), WIN], 500),
        ([ANTE, PLAY, (*WIN, "failed")], -1000),
        ([ANTE, PLAY, ("win", "", 7), ("refund", "play", 5)], 200),
        ([("bet", "pair plus", -1), ("refund", "pair plus", 1), ANTE, PLAY, WIN], 500),
        ([ANTE, PLAY, ("refund", "play", 5)], -500),
        ([ANTE, PLAY, WIN, ("rollback", "", -15)], -1000),
        ([ANTE, PLAY, WIN, ("refund", "ante", 5), ("refund", "play", 5)], 1500),
        ([ANTE, PLAY, (*WIN, "error", "w"), (*WIN, "Completed", "w")], 500),
        ([ANTE, PLAY, ("win", "", 10), ("refund", "play", 5, "failed"), ("refund", "play", 5)], 500),
    ],
)
def test_refunds_and_failures_within_a_round_that_stands(tmp_path, moves, net, signed):
    log = saved(tmp_path, round_of(*moves, signed=signed))
    assert [hand[-3:] for hand in hands_in(log) if hand[0] == "7"] == [(500, 0, net)]
    assert (voids_in(log), log.unreadable()) == ({}, [])


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize(("backs", "moved"), [([-15, 5, 5], 0), ([-15, 10], 0), ([-15, 9], -100)], ids=str)
def test_a_round_rolled_back_after_its_win(tmp_path, backs, moved, signed):
    rows = round_of(ANTE, PLAY, WIN, *(("rollback", "", back) for back in backs), signed=signed)
    assert voids_in(saved(tmp_path, rows)) == {"7": moved}


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        ([ANTE, PLAY, ("bet", "pair plus", -1), ("bet", "pair plus", -1), WIN], "there twice"),
        ([ANTE, PLAY, (*WIN, "OK", "w"), (*WIN, "OK", "w")], "there twice"),
        ([ANTE, PLAY, (*WIN, "pending")], "not yet settled"),
        *(([ANTE, PLAY, (*WIN, status)], "whether the money moved") for status in ("timeout", "NOT_PAID", "500")),
        ([ANTE, PLAY, (*WIN, "timeout"), WIN], "whether the money moved"),
        ([ANTE, PLAY, (*WIN, "OK", "w"), (*WIN, "failed", "w")], "and then as failed"),
        ([ANTE, PLAY, WIN, ("refund", "ante", 5, "failed")], "A refund in its round failed"),
        ([ANTE, PLAY, (*WIN, "error"), ("rollback", "", 15)], "a transaction that failed"),
        ([ANTE, PLAY, (*WIN, "error"), ("rollback", "", -15), WIN], "a transaction that failed"),
        ([ANTE, PLAY, WIN, ("rollback", "", 0)], "has no amount"),
        ([ANTE, ("bet", "pair plus", -1), ("refund", "pair plus", 1), PLAY, WIN], "what its refund takes back"),
    ],
)
def test_a_transaction_in_doubt_is_never_passed(tmp_path, moves, why):
    log = saved(tmp_path, round_of(*moves))
    assert hands_in(log) == expected(ROWS)
    assert why in " ".join(reasons(log).values())


def test_a_rollback_with_no_sign_may_be_the_stakes_or_part_of_the_win(tmp_path):
    log = saved(tmp_path, round_of(ANTE, PLAY, WIN, ("rollback", "", 10), signed=False))
    assert (hands_in(log), voids_in(log), len(reasons(log))) == (expected(ROWS), {}, 1)


def test_a_play_bet_rolled_back_leaves_a_fold(tmp_path):
    rows = round_of(ANTE, PLAY, ("rollback", "play", 5))
    log = saved(tmp_path, [row | {"decision": "fold"} if row["round_id"] == "7" else row for row in rows])
    assert [hand[-4:] for hand in hands_in(log) if hand[0] == "7"] == [("fold", 500, 0, -500)]


def on_the_win(rows, usual, odd):
    return [row | (odd if (row["round_id"], row["type"]) == (ID, "WIN") else usual) for row in rows]


def test_the_commonest_status_means_done_in_any_language(tmp_path):
    log = saved(tmp_path, on_the_win(WALLET, {"status": "gebucht"}, {"status": "Gebucht"}))
    assert (hands_in(log), log.unreadable()) == (expected(ROWS), [])


@pytest.mark.parametrize(
    ("name", "usual", "odd"),
    [
        ("payment_status", "ok", "failed"),
        ("transaction_status", "ok", "timeout"),
        ("wallet.status", "ok", "reversed"),
        ("result", "ok", "error"),
        ("success", "true", "false"),
    ],
)
def test_a_second_status_that_disagrees_leaves_its_round_in_doubt(tmp_path, name, usual, odd):
    rows = on_the_win([row | {"status": "closed"} for row in WALLET], {name: usual}, {name: odd})
    log = saved(tmp_path, rows)
    assert hands_in(log) == expected(OTHERS)
    assert any(f"Under '{name}', '{odd}' may say" in why for why in reasons(log).values())
    assert hands_in(saved(tmp_path, rows, columns=(("status", "status"),))) == expected(ROWS)


def test_a_status_of_the_player_or_the_hand_is_not_one_of_the_money(tmp_path):
    log = saved(tmp_path, [row | {"kyc_status": "pending", "outcome": "Dealer failed to qualify"} for row in ROWS])
    assert (hands_in(log), log.unreadable()) == (expected(ROWS), [])


def test_a_win_under_no_account_is_its_rounds_and_one_under_another_is_in_doubt(tmp_path):
    assert hands_in(saved(tmp_path, on_the_win(WALLET, {"account": "a"}, {"account": ""}))) == expected(ROWS)
    log = saved(tmp_path, on_the_win(WALLET, {"session_id": "a"}, {"session_id": "b"}))
    assert hands_in(log) == expected(OTHERS)
    assert any("under another account" in why for why in reasons(log).values())


def test_a_round_that_where_cuts_in_two_is_not_judged(tmp_path):
    log = saved(tmp_path, on_the_win(WALLET, {"month": "3"}, {"month": "4"}), where=("month=3",))
    assert hands_in(log) == expected(OTHERS)
    assert ["--where left out" in why for why in reasons(log).values()] == [True]


@pytest.mark.parametrize(
    ("decision", "debits"), [("play", [5, 5, 5]), ("play", [5, 5, 5, 5]), ("play", [5, 7]), ("fold", [5, 5])], ids=str
)
def test_a_debit_too_many_is_not_hidden_in_a_larger_ante(tmp_path, decision, debits):
    alone, rows = play(side_bets=[0]), []
    for row in transactions(alone, stakes=False):
        halves = row["type"] == "BET" and row["decision"] == "play"
        rows += [row | {"amount": row["amount"] / 2}] * 2 if halves else [row]
    lost = {"round_id": "7", "player": "Qs 7d 2c", "dealer": "Ah As 4d", "decision": decision, "type": "BET"}
    log = saved(tmp_path, [*rows, *(lost | {"amount": -debit} for debit in debits)])
    assert (hands_in(log), len(reasons(log))) == (expected(alone), 1)


@pytest.mark.parametrize(("name", "usual", "other"), [("currency", "EUR", "SEK"), ("account", "u4", "u77")])
def test_a_round_is_not_taken_back_in_other_money(tmp_path, name, usual, other):
    log = saved(tmp_path, [*(row | {name: usual} for row in SETTLED), BACK | {name: other}])
    assert (hands_in(log), voids_in(log), list(reasons(log))) == (expected(ROWS), {}, [62])


def test_a_void_under_another_account_does_not_clear_the_round_that_it_repeats(tmp_path):
    again = WON | {"status": "VOID", "net": 0, "session": "b"}
    log = saved(tmp_path, [*(row | {"session": "a"} for row in SETTLED), again])
    assert (hands_in(log), voids_in(log), list(reasons(log))) == (expected(ROWS), {}, [62])
    log = saved(tmp_path, [*(row | {"session": "a"} for row in SETTLED), again | NO_CARDS])
    assert (voids_in(log), log.unreadable()) == ({ID: 0}, [])


@pytest.mark.parametrize("net", [0, ""])
def test_a_void_with_no_net_win_must_also_have_returned_its_stakes(tmp_path, net):
    rows = [row | {"returned": row["net"] + staked(row)} for row in OTHERS]
    void = WON | {"status": "VOID", "net": net}
    for returned in (0, staked(WON) + WON["ante"], 2 * staked(WON)):
        log = saved(tmp_path, [*rows, void | {"returned": returned}])
        assert (voids_in(log), list(reasons(log))) == ({}, [61])
    assert voids_in(saved(tmp_path, [*rows, void | NO_CARDS | {"returned": staked(WON)}])) == {ID: 0}
    result = audited(tmp_path, [*rows, void | {"returned": staked(WON)}])
    assert (result.findings, [each.amount for each in result.log.voids.staked]) == ([], [100 * staked(WON)])


def test_deposits_and_rounds_that_never_began_are_passed_over(tmp_path):
    log = saved(tmp_path, [*round_of((*ANTE, "insufficient funds")), {"type": "deposit", "amount": 50}])
    assert (hands_in(log), log.unreadable()) == (expected(ROWS), [])
    assert "such as deposits, were passed over: 1." in log.inputs()[0].understood[-1]


def test_a_win_never_credited_is_owed_whatever_the_order_of_rows(tmp_path):
    rows = play(200)
    won = next(row for row in rows[100:] if row["net"] > 0)
    kept = [row for row in transactions(rows) if (row["round_id"], row["type"]) != (won["round_id"], "WIN")]
    log = saved(tmp_path, sorted(kept, key=lambda row: row["type"]))
    assert hands_in(log) == expected([row | {"net": -staked(row)} if row is won else row for row in rows])


def test_a_round_whose_status_says_it_is_unfinished_is_not_passed(tmp_path):
    log = saved(tmp_path, [*OTHERS, WON | {"status": "Payment failed"}])
    assert (hands_in(log), list(reasons(log))) == (expected(OTHERS), [61])
