"""How fast `tcpverify shuffle` reads each spelling, beside the csv module and a dictionary of cards."""

import csv
import tempfile
from pathlib import Path
from time import process_time

import numpy as np

from tcpverify.game.cards import CARDS, card_name
from tcpverify.sources.logs.decks import DeckFile
from tcpverify.sources.logs.source import ExportedFile

DECKS = 50_000
SPELLINGS = {
    "Td": CARDS,
    "10♦": [card[0].replace("T", "10") + "♣♦♥♠"[number % 4] for number, card in enumerate(CARDS)],
    "1-52": [str(number + 1) for number in range(52)],
    "ten of diamonds": [card_name(number) for number in range(52)],
}


def main() -> None:
    decks = np.random.default_rng(0).permuted(np.tile(np.arange(52), (DECKS, 1)), axis=1).tolist()
    print("| Spelling | Decks a second | With `csv` and a dictionary |\n|---|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "decks.csv")
        for name, cards in SPELLINGS.items():
            lines = (f"{n},{','.join(cards[card] for card in deck)}\n" for n, deck in enumerate(decks))
            path.write_text("".join(lines), encoding="utf-8")
            start = process_time()
            rows = sum(map(len, DeckFile(ExportedFile(str(path))).chunks()))
            middle = process_time()
            numbers = {card: number for number, card in enumerate(cards)}
            with path.open(encoding="utf-8", newline="") as file:
                plain = [bytes(map(numbers.__getitem__, row[1:])) for row in csv.reader(file)]
            end = process_time()
            print(f"| `{name}` | {rows / (middle - start):,.0f} | {len(plain) / (end - middle):,.0f} |")


if __name__ == "__main__":
    main()
