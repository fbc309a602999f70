import random
import subprocess
import sys

import pytest

from tcpverify.game.cards import CARDS
from tcpverify.game.decoding import decode_file, wide_encoding
from tcpverify.game.loader import built_in_specs

WESTERN = ["Net", "Café", "Zoë", "€", "£", "¥", "„Spaß“", "5,00\xa0€", "Résultat net (€)", "½", "ÿ", "coding: cp437"]
WORLDWIDE = [*WESTERN, "♠♥", "10♦", "結果", "Итог", "😀", "一", "三张牌扑克每日发牌记录导出"]
SIGNED = [card[0] + "♣♦♥♠"[number % 4] for number, card in enumerate(CARDS)]
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


def texts(words, cards):
    """Short and long files of each kind that is read."""
    rng = random.Random(0)
    yield from ("", "\n", "{}", "seed=1")
    for path in built_in_specs().values():
        yield f"# {rng.choice(words)}\n" + path.read_text(encoding="utf-8").encode("ascii", "ignore").decode()
    for word in words * 5:
        ending, gap, rows = rng.choice(["\n", "\r\n"]), rng.choice(["", *" ,;\t|"]), range(rng.choice([1, 3, 30]))
        title = rng.choice(["", word + ending])
        yield f'net = "{word}"' + rng.choice(["", ending])
        yield title + "".join(gap.join(rng.sample(cards, rng.choice([6, 52]))) + ending for _ in rows)
        yield title + "".join((gap or " ").join(map(str, rng.sample(range(52), 6))) + ending for _ in rows)
        yield title + "".join(f"{row};{' '.join(rng.sample(cards, 3))};5,00 €;{word}{ending}" for row in rows)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", *WIDE])
def test_unicode_is_read_as_written_whole_or_from_its_start(encoding, mark):
    for text in texts(WORLDWIDE, SIGNED):
        data = (mark + text).encode(encoding)
        assert decode_file(data) == text
        assert data.decode(wide_encoding(data[:256]) or "utf-8").lstrip("\ufeff") == text


def test_the_windows_code_page_is_read_as_written():
    for text in texts(WESTERN, CARDS):
        assert decode_file(text.encode("cp1252")) == text


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", WIDE[:2])
def test_a_start_may_end_inside_a_character(encoding, mark):
    data = f"{mark}round,player 😀".encode(encoding)
    assert {wide_encoding(data[:-cut]) for cut in range(1, 5)} == {wide_encoding(data)}


def test_a_mark_is_enough():
    assert decode_file(("三张牌" * 99).encode("utf-16")) == "三张牌" * 99


@pytest.mark.parametrize(
    "data", [b"PK\3\4\0\0", bytes(64), bytes(range(256)), b"name = '\x81'", b"seed = 1\n" * 9 + b"\0"]
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(UnicodeError):
        decode_file(data)


def test_the_built_in_specs_are_read_without_importing_the_detector():
    code = (
        "import sys; from tcpverify.game.loader import built_in_specs, load_spec; "
        "list(map(load_spec, built_in_specs())); sys.exit('charset_normalizer' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
