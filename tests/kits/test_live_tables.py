"""The `table` op in every kit.

Each scenario has card objects, money in floats, and one declared kind of refusal. Its table follows no rules:

    open    throws "closed" on a balance of 0
    chip    gives false for 0 or less; otherwise debits the chip and shows only that
    deal    shows a hand, and sends it with a card inside another object, two numbers and some bytes
    play    throws the refusal unless at seat 0, where it shows bets, their result and the dealer
    fold    throws "jammed" unless at seat 0, where it shows a total of -2 and no bets

table has three seats, and amounts as returned. table-controls also has every other action, each of which
sends its own name. table-declared is the same, but declares only void besides the four above.
table-with-deal and table-by-chip declare when the game takes its bets.
"""

from tests.kits.talk import talk
from tests.kits.test_every_kit import HELLO, Refusal, Saying

NEEDED = ["chip", "deal", "play", "fold"]
CONTROLS = ["undo", "clear", "repeat_bets", "rebet_and_deal", "double_and_deal", "new_bet", "void"]
OPEN = {"do": "open", "balance": 1000}


def chip(amount, seat=1):
    return {"do": "chip", "seat": seat, "wager": "pair_plus", "amount": amount}


def view(balance, *seats, dealer=None, **others):
    return {"balance": balance, "seats": list(seats), "dealer": dealer, **others}


def visit(kit, scenario, *batches):
    """What hello says of the table, and then each batch's results or refusal."""
    hello, *replies = talk([*kit, scenario], HELLO, *({"op": "table", "cases": cases} for cases in batches))
    assert hello["ops"] == ["table"]
    return hello["table"], *(reply.get("results", reply.get("error")) for reply in replies)


def test_a_round_is_translated_and_the_session_outlasts_a_request(kit):
    offered, betting, (dealt, played) = visit(
        kit, "table", [OPEN, chip(110)], [{"do": "deal"}, {"do": "play", "seat": 0}]
    )
    assert offered == {"seats": 3, "actions": NEEDED}
    assert betting == [view(1000), view(890, None, {"bets": {"pair_plus": 110}})]
    sent = {"hand": ["Ah", "2c", "Ts"], "note": {"hole": "3h"}, "odds": [5, 1], "raw": "4h"}
    assert dealt == view(100, {"cards": "Ah2cTs"}, sent=sent)
    assert played == view(30, {"bets": {"ante": 110, "play": 110}, "result": {"ante": 110, "play": 0}}, dealer="3h4h5h")


def test_refusals_errors_and_slips_are_told_apart(kit):
    _, unopened, steps, not_offered, no_stakes, reopened = visit(
        kit,
        "table",
        [chip(5)],
        [OPEN, chip(-5), {"do": "play", "seat": 1}, {"do": "fold", "seat": 1}, chip(5, seat=0)],
        [{"do": "undo"}],
        [{"do": "fold", "seat": 0}],
        [{"do": "open", "balance": 0}, chip(5), OPEN],
    )
    refused = view(1000, refused=True)
    assert unopened == [Saying("no table is open")]
    assert steps == [view(1000), refused, refused, Saying("jammed"), view(995, {"bets": {"pair_plus": 5}})]
    assert (not_offered, no_stakes) == (Refusal("undo"), Refusal("must still show its bets"))
    assert reopened == [Saying("closed"), Saying("no table is open"), view(1000)]


def test_each_control_is_found_and_reaches_its_own_method(kit):
    steps = [OPEN, *({"do": action} for action in CONTROLS), {"do": "fold", "seat": 0}]
    offered, (_, *used, folded) = visit(kit, "table-controls", steps)
    assert (offered["seats"], sorted(offered["actions"])) == (1, sorted(NEEDED + CONTROLS))
    assert used == [view(100, sent=action) for action in CONTROLS]
    assert folded == view(100, {"result": {"net": -200}})


def test_only_declared_actions_are_offered(kit):
    offered, cleared = visit(kit, "table-declared", [OPEN, {"do": "clear"}])
    assert (offered["actions"], cleared) == ([*NEEDED, "void"], Refusal("clear"))


def test_hello_says_only_if_bets_are_taken_with_the_deal(kit):
    assert visit(kit, "table-with-deal") == ({"seats": 1, "actions": NEEDED, "bets": "with_deal"},)
    assert visit(kit, "table-by-chip") == ({"seats": 1, "actions": NEEDED},)
