"""Exported decks, put through the audit of `tcpverify shuffle FILE`."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tcpverify.evidence.profiles import Profile
from tcpverify.game.loader import load_spec
from tcpverify.result.model import Result
from tcpverify.selftest.catalogue.shuffle import CardTwice, SwapWithAnyIndex
from tcpverify.selftest.catalogue.weak_generators import JavaRandom
from tcpverify.selftest.entry import SEED, silent
from tcpverify.selftest.planted import Shelf
from tcpverify.selftest.shuffling import Shuffling


@dataclass(frozen=True)
class DeckExport:
    classes: tuple[type[Shuffling]]

    def __call__(self, profile: Profile) -> Result:
        from tcpverify.auditing.decks import audit_decks  # SciPy is slow to import
        from tcpverify.sources.logs.decks import DeckFile
        from tcpverify.sources.logs.source import ExportedFile

        engine = self.classes[0](load_spec().spec)
        engine.random.seed(SEED)  # a file has no retest, so one fair file in 100 is `incomplete`
        lines = [" ".join(engine.shuffle()) + "\n" for _ in range(profile.decks)]
        with TemporaryDirectory() as folder:
            path = Path(folder, "decks.txt")
            path.write_text("".join(lines), encoding="ascii")
            return audit_decks(DeckFile(ExportedFile(str(path))), silent)


shelf = Shelf(DeckExport)
shelf.add(
    "file-with-card-twice", "shuffle.integrity", "A file in which 0.8% of deals hold a card twice", classes=(CardTwice,)
)
shelf.add(
    "file-swap-with-any-index",
    "shuffle.card-position",
    "A file of decks in which each card was swapped with any of the 52",
    classes=(SwapWithAnyIndex,),
)
shelf.add("file-java-random", "shuffle.predictable", "A file of decks from `java.util.Random`", classes=(JavaRandom,))


@shelf.plant("shuffle.ranks-and-suits", "A file of deals in which the dealer takes the better hand one time in eight")
class FileWithLuckyDealer(Shuffling):
    def shuffle(self) -> list[str]:
        player, dealer = self.deal()
        swaps = self.compare(player, dealer) > 0 and self.random.random() < 1 / 8
        return dealer + player if swaps else player + dealer


shelf.add("fair-file", None, "A file of fair decks", classes=(Shuffling,))
