"""Exported decks, put through the audit of `tcpverify shuffle FILE`."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tcpverify.evidence.profiles import Profile
from tcpverify.game.loader import load_spec
from tcpverify.result.model import Result
from tcpverify.selftest.catalogue.shuffle import CardTwice, SwapWithAnyIndex
from tcpverify.selftest.entry import SEED, Entry
from tcpverify.selftest.shuffling import Shuffling


@dataclass(frozen=True)
class Export:
    engine: type[Shuffling]

    def __call__(self, profile: Profile) -> Result:
        from tcpverify.auditing.decks import audit_decks  # SciPy is slow to import
        from tcpverify.sources.logs.decks import DeckFile
        from tcpverify.sources.logs.source import ExportedFile

        engine = self.engine(load_spec().spec)
        engine.random.seed(SEED)  # a file has no retest, so one fair file in 100 is `incomplete`
        lines = [" ".join(engine.shuffle()) + "\n" for _ in range(profile.decks)]
        with TemporaryDirectory() as folder:
            path = Path(folder, "decks.txt")
            path.write_text("".join(lines), encoding="ascii")
            return audit_decks(DeckFile(ExportedFile(str(path))), lambda stage, done, total: None)


class _DealerTakesTheBetterHand(Shuffling):
    def shuffle(self) -> list[str]:
        player, dealer = self.deal()
        swaps = self.compare(player, dealer) > 0 and self.random.random() < 1 / 8
        return dealer + player if swaps else player + dealer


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
        name="file-with-lucky-dealer",
        what="A file of deals in which the dealer takes the better hand one time in eight",
        catcher="shuffle.ranks-and-suits",
        produce=Export(_DealerTakesTheBetterHand),
    ),
    Entry(name="fair-file", what="A file of fair decks", catcher=None, produce=Export(Shuffling)),
)
