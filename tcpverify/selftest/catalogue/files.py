"""Exported decks, put through the audit of `tcpverify shuffle FILE`."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tcpverify.evidence.profiles import Profile
from tcpverify.game.cards import CARD_NUMBERS
from tcpverify.game.loader import load_spec
from tcpverify.result.model import Result
from tcpverify.selftest.catalogue.shuffle import CardTwice, StreaksBroken, SwapWithAnyIndex
from tcpverify.selftest.entry import SEED, Entry
from tcpverify.selftest.shuffling import Shuffling


@dataclass(frozen=True)
class Export:
    engine: type[Shuffling]
    numbered: bool = False  # with no word of which number is which card

    def __call__(self, profile: Profile) -> Result:
        from tcpverify.audit.decks import audit_decks  # SciPy is slow to import
        from tcpverify.logs.decks import DeckFile
        from tcpverify.logs.source import Source

        engine = self.engine(load_spec().spec)
        engine.random.seed(SEED)  # a file has no retest, so one fair file in 100 is `incomplete`
        written = {card: str(number) if self.numbered else card for card, number in CARD_NUMBERS.items()}
        lines = [" ".join(map(written.__getitem__, engine.shuffle())) + "\n" for _ in range(profile.decks)]
        with TemporaryDirectory() as folder:
            path = Path(folder, "decks.txt")
            path.write_text("".join(lines), encoding="ascii")
            return audit_decks(DeckFile(Source(str(path))), lambda stage, done, total: None)


ENTRIES = (
    Entry(
        name="file-with-card-twice",
        what="A file in which 0.8% of deals hold a card twice",
        catcher="shuffle.integrity",
        produce=Export(CardTwice),
    ),
    Entry(
        name="file-swap-with-any-index",
        what="A file of decks in which each card was swapped with any of the 52",
        catcher="shuffle.card-position",
        produce=Export(SwapWithAnyIndex),
    ),
    Entry(
        name="file-of-unknown-cards",
        what="Winning streaks are broken, in a file of bare numbers in which wins cannot be seen",
        catcher="shuffle.ranks-and-suits",
        status="not_tested",
        produce=Export(StreaksBroken, numbered=True),
    ),
    Entry(name="fair-file", what="A file of fair decks", catcher=None, produce=Export(Shuffling)),
)
