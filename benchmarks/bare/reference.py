"""Prints the CPU seconds that the reference engine needs, with no protocol, for a `standard` audit's
settlements, shuffles and rounds."""

import time

from tcpverify.engines.asker import Asker
from tcpverify.engines.launch import find_engine
from tcpverify.evidence.inquiry import Inquiry
from tcpverify.evidence.profiles import PROFILES
from tcpverify.evidence.rules import gather
from tcpverify.evidence.sweep.run import Sweeper
from tcpverify.game.cards import CARDS
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.reference.engine import ReferenceEngine


def main() -> None:
    spec, profile = load_spec().spec, PROFILES["standard"]
    with find_engine(None, DEFAULT_SPEC).start() as running:
        inquiry = Inquiry(Asker(running), lambda *progress: None)
        evidence = gather(inquiry, spec, profile, {"hands", "payouts", "rtp"}, 1, Sweeper(1))
    cases, engine, seconds = evidence.cases["settle"], ReferenceEngine(spec), 0.0
    for number, terms in enumerate(cases.terms):
        sides = (side[cases.term == number].tolist() for side in (cases.player_cards, cases.dealer_cards))
        deals = list(zip(*([[CARDS[card] for card in hand] for hand in side] for side in sides), strict=True))
        bets, started = terms.bets, time.process_time()
        for player, dealer in deals:
            engine.settle(player, dealer, bets, terms.decision)
        seconds += time.process_time() - started
    choices, started = evidence.betting.for_rounds(), time.process_time()
    for terms in choices:
        bets = terms.bets
        for _ in range(profile.decks // len(choices)):
            engine.shuffle()
            engine.play_round(bets, terms.decision)
    print(seconds + time.process_time() - started)


if __name__ == "__main__":
    main()
