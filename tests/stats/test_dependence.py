from dataclasses import fields, replace

import numpy as np
import pytest

from benchmarks.live_play import CHEATS
from benchmarks.simulated_play import GAME, Cheat, plan, sample
from tcpverify.evidence.cards import CIRCUMSTANCES, DEALT_HANDS, STAKES_AND_DECISIONS
from tcpverify.evidence.play import PlayedRounds
from tcpverify.game.wagers import BEST_OF_SIX, COLOURS, WAGERS
from tcpverify.stats import circumstances, dependence, margins, rigs
from tcpverify.stats.dependence import Dependence
from tcpverify.stats.history import History
from tests.stats.dealing import as_logged, fair

PLAN = plan("table", 6_000, 0)
LATE = Cheat(lambda plan, _: np.arange(len(plan.staked)) >= 5_000)


def played(cards, ante=100, net=0, **more):
    stakes = np.zeros((len(cards), len(WAGERS)), np.int64)
    stakes[:, 0] = ante
    net, folded = np.broadcast_to(net, len(cards)), cards[:, 3] == 255
    staked = stakes[:, 0]
    return PlayedRounds(
        cards=cards, stakes=stakes, folded=folded, net=net, staked=staked, play_bets=staked * ~folded, **more
    )


def by_circumstance(cheat, share):
    found = sample(PLAN, np.random.default_rng(1), cheat, share)[0].outcomes()
    return found, max(found[STAKES_AND_DECISIONS] + found[CIRCUMSTANCES], key=lambda test: test.value)


@pytest.mark.parametrize(
    "draw",
    [
        rigs.dealer_rigs(GAME),
        margins._margins(GAME)[1],
        rigs.player_rigs(GAME),
        *map(rigs.six_card_rigs, (BEST_OF_SIX, COLOURS)),
    ],
)
def test_every_likelihood_ratio_has_a_mean_of_one(draw):
    """This is the whole null law, so it is checked for every hand and every rig."""
    chances = draw._chances
    ratios = np.exp(draw.log_ratios).reshape(*chances.shape, -1)
    assert np.allclose(chances.sum(axis=1), 1)
    assert np.allclose((chances[:, :, None] * ratios).sum(axis=1), 1)


def test_so_has_that_of_dealing_both_hands_again_whichever_hands_hide_the_dealer():
    ratios, endings = np.exp(rigs.redeals(GAME)[0]).reshape(1_756, 7, -1), rigs.dealer_rigs(GAME)._chances
    assert np.allclose((endings[:, :, None] * ratios[:, :6]).sum(axis=1), ratios[:, 6])
    assert np.allclose(rigs.player_rigs(GAME)._chances @ ratios[:, 6], 1)


@pytest.mark.parametrize(("bands", "ordered"), [(1, False), (16, False), (13, True), (48, True)])
def test_the_stretches_of_a_circumstance_share_one_weight(bands, ordered):
    assert dependence._stretches_of(bands, ordered)[1].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("on an Ante of 75.00 or more", "when the stake on Ante was at least 75.00,"),
        ("on an Ante from 20.00 to 50.00", "when the stake on Ante was at least 20.00 and under"),
        ("when the stake was just raised", "rise on the round before was over 0%,"),
        ("when Pair Plus is staked", "Pair Plus was"),
        ("when the hand is played", "in hands that were played,"),
        ("against the last seat alone", "at seat 3,"),
        ("after three wins in a row", "run of wins was at least 3,"),
        ("when the player is ahead", "net win so far, in stakes, was over 0,"),
        ("on a balance under 20 stakes", "the balance, against the stake, was under"),
        ("while the house holds under 6%", "hold of initial stakes was under 6%,"),
        ("late", "rounds dealt so far was at least 5,000,"),
    ],
)
def test_the_strongest_test_names_the_condition(name, words):
    _, strongest = by_circumstance(CHEATS.get(name, LATE), 1)
    assert strongest.p < 1e-12
    assert words in strongest.detail
    assert "the dealer qualified and held the better hand" in strongest.detail


@pytest.mark.parametrize("share", [0.1, 0.3, 0.55, 1])
def test_a_rig_of_every_round_is_blamed_on_no_circumstance(share):
    found, strongest = by_circumstance(Cheat(), share)
    assert strongest.p == 1
    assert found[DEALT_HANDS][-2].p < 1e-9
    assert found[DEALT_HANDS][-2].detail.startswith("over all rounds")


def test_a_side_bet_that_comes_and_goes_is_no_second_stake():
    rounds, tests = played(as_logged(fair(np.random.default_rng(0), 2_000)), in_order=False), Dependence(GAME, 1)
    rounds.stakes[::2, 1] = 100
    tests.feed(replace(rounds, staked=rounds.stakes.sum(axis=1)), History())
    assert [test.name for test in tests.finish()[STAKES_AND_DECISIONS]] == ["cards by the wagers"]
    assert "the stake" in tests.uncompared


def test_what_never_varies_is_not_said_to_be_compared():
    tests = Dependence(GAME, 1)
    tests.feed(played(as_logged(fair(np.random.default_rng(0), 2_000)), in_order=False), History())
    assert tests.finish()[STAKES_AND_DECISIONS] == tests.finish()[CIRCUMSTANCES] == []
    assert {"the stake", "the decision", "the streak", "the balance"} <= set(tests.uncompared)


def test_history_is_that_of_a_plain_loop_however_it_is_fed():
    rng, history, parts = np.random.default_rng(2), History(), []
    net, ante, account = rng.choice([-1, 0, 1, 1, 9], 3_000), rng.integers(1, 3, 3_000), rng.integers(5, size=3_000)
    rounds = played(as_logged(fair(rng, 3_000)), ante, net, account=account)
    for rows in np.split(np.arange(3_000), [1, 2, 40, 41, 1_700]):
        columns = {each.name: getattr(rounds, each.name) for each in fields(rounds)}
        past = history.before(
            replace(rounds, **{k: v[rows] for k, v in columns.items() if isinstance(v, np.ndarray)}), net[rows]
        )
        found = past.streak, past.last_staked, past.player.net, past.house.staked, past.recent[100][0]
        parts += np.transpose([*found, past.since_big_win]).tolist()
    players, big = {}, None
    for row, (won, stake, who) in enumerate(zip(net, ante, account, strict=True)):
        streak, last, ahead = players.get(who, (0, 0, 0))
        house = ante[:row].sum(), net[max(0, row - 100) : row].sum(), -1 if big is None else row - big
        assert parts[row] == [streak, last, ahead, *house], row
        sign = np.sign(won)
        players[who] = sign + streak * (np.sign(streak) == sign), stake, ahead + won
        big = row if won >= 4 * stake else big


def test_a_band_of_one_value_is_told_as_such():
    change = circumstances._CHANGE
    same, raised = change.band(np.array([0.0, 0.001]))[1]
    assert change.words(same, raised).endswith("at least 0% and at most 0%")
    assert change.words(raised, change.bands).endswith("over 0%")


@pytest.mark.parametrize("scale", ["_STAKED", "_CHANGE", "_COVER", "_AHEAD", "_BALANCE", "_WINS", "_SHARE"])
def test_bands_are_those_that_a_search_of_the_edges_gives(scale):
    circumstance = getattr(circumstances, scale)
    edges = circumstance.edges
    near = np.r_[edges, np.nextafter(edges, -np.inf), np.nextafter(edges, np.inf), edges - 1, edges + 1]
    for limit in (1, 127, 128, 129, 32_767, 32_768, 2**31, 2**62):
        for least in (-limit, 0, limit):
            for dtype in (float, np.int64):
                values = np.r_[near, least, limit].clip(least, limit).astype(dtype)
                known = np.arange(len(values)) % 5 > 0
                due = np.where(known, edges.searchsorted(values, "right"), circumstance.bands)
                assert circumstance.band(values, known)[1].tolist() == due.tolist()


def test_the_outcomes_are_the_same_however_the_rounds_are_fed():
    rng = np.random.default_rng(3)
    cards, ante, net = as_logged(fair(rng, 3_000)), rng.choice([100, 500], 3_000), rng.choice([-100, 0, 900], 3_000)
    cards[:300] = [0, 5, 14, 48, 49, 50]
    found = []
    for batches in (1, 21, 300):
        tests, history = Dependence(GAME, 1), History()
        for rows in np.array_split(np.arange(3_000), batches):
            tests.feed(played(cards[rows], ante[rows], net[rows]), history)
        found.append({test.name: (test.value, test.detail) for each in tests.finish().values() for test in each})
    assert found[0] == found[1] == found[2]
    assert found[0]["rigged rounds"][0] > 0
