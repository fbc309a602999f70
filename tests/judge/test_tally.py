import numpy as np

from tcpverify.evidence.observations import WALLET, Answer, Purpose, Source, settlements
from tcpverify.game.cards import HIDDEN
from tcpverify.game.wagers import Bet
from tcpverify.judge.compare import wrong
from tcpverify.judge.tally import Tally
from tcpverify.oracle.settle import Game
from tests.memory import STUD


def test_dealt_hands_are_all_counted_and_few_are_kept_and_a_late_wrong_one_is_among_them():
    tally, rows = Tally(STUD), 3_000
    cards = tuple(np.tile(np.array(hand, np.uint8), (rows, 1)) for hand in ([0, 1, 20], [48, 49, 5]))
    answers = [Answer(paid=((WALLET, 700),)), Answer(paid=((WALLET, 699),))]
    for last in (0, 0, 0, 1):
        code = np.r_[np.zeros(rows - 1, int), last]
        tally.add(settlements(Source.ROUNDS, Purpose.DEALT, cards, Bet.of({"pair_plus": 700}), answers, code))
    seen = tally.of(Source.ROUNDS)
    mispaid = wrong(seen, Game.of(STUD)) > 0
    assert (seen.weight.sum(), seen.weight[mispaid].tolist(), len(seen)) == (4 * rows, [1], 1_001)


def test_a_hidden_hand_is_no_hand_on_either_side():
    # A diagnosis puts the dealer's cards in the player's place.
    cards = np.array([[HIDDEN] * 3, [0, 1, 2]], np.uint8), np.array([[0, 1, 2], [HIDDEN] * 3], np.uint8)
    deals = settlements(Source.LOG, Purpose.DEALT, cards, Bet.of({"ante": 100}), [Answer()], np.zeros(2, int)).deals
    assert (deals.player.tolist(), deals.dealer.tolist()) == ([-1, 0], [0, -1])
