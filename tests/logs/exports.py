"""Seeded decks, and files made of them."""

import numpy as np

from tcpverify.game.cards import CARDS


def fair(count, width=52, seed=1):
    return np.random.default_rng(seed).permuted(np.tile(np.arange(52), (count, 1)), axis=1)[:, :width]


def lines(rows, spell=CARDS.__getitem__, gap=" ", form="{cards}"):
    return [form.format(cards=gap.join(map(spell, row)), n=n, seat=n % 7) for n, row in enumerate(rows, 1)]


def save(folder, text_lines):
    path = folder / "export.txt"
    path.write_text("\n".join(text_lines) + "\n", encoding="utf-8")
    return str(path)
