import numpy as np
import pytest

from tcpverify.game.cards import CARDS, HIDDEN, SUIT_NAMES, card_name
from tcpverify.game.errors import InputError
from tcpverify.sources.logs.decks import DeckFile
from tcpverify.sources.logs.source import ExportedFile
from tests.logs.exports import fair, lines, save


def ten(card):
    return CARDS[card].replace("T", "10").upper()


SPELLINGS = {
    "Td": CARDS.__getitem__,
    "10D": ten,
    "D10": lambda card: ten(card)[-1] + ten(card)[:-1],
    "10♦": lambda card: ten(card)[:-1] + "♣♦♥♠"[card % 4] + "\ufe0f",
    "ten of diamonds": card_name,
    "DIAMONDS_10": lambda card: f"{SUIT_NAMES[card % 4].upper()}_{ten(card)[:-1]}",
    "Card(14, 'spades')": lambda card: f"Card({card // 4 + 2}, '{SUIT_NAMES[card % 4]}')",
    "(14, 3)": lambda card: f"({card // 4 + 2}, {card % 4})",
    "0-51": str,
    "1-52": lambda card: f"{card + 1:02}",
}
FORMS = ["{cards}", "{n},{cards}", '2024-03-01 12:00:{seat}0;"{cards}";won', "{n}: [{cards}]"]


def read(folder, text, **options):
    file = DeckFile(ExportedFile(save(folder, text)), **options)
    return file, np.concatenate(list(file.chunks())).tolist()


@pytest.mark.parametrize("width", [6, 52])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_cards(tmp_path, spelling, form, width):
    rows = fair(80, width)
    file, found = read(tmp_path, ["Export 7 of 2024", "id,cards", *lines(rows, SPELLINGS[spelling], ", ", form)])
    assert found == rows.tolist()
    assert (str(file.headings), file.unreadable.count) == ("lines 1, 2", 0)


@pytest.mark.parametrize(("spelling", "gap"), [("10D", ""), ("Td", "-"), ("0-51", "-"), ("0-51", "\t"), ("1-52", "|")])
def test_separators(tmp_path, spelling, gap):
    assert read(tmp_path, lines(fair(80), SPELLINGS[spelling], gap))[1] == fair(80).tolist()


@pytest.mark.parametrize(("spell", "header"), [(ten, "c1 c2 c3 c4 c5 c6"), (str, "0 1 2 3 4 5")])
def test_a_header_that_looks_like_cards(tmp_path, spell, header):
    assert read(tmp_path, [header, *lines(fair(80, 6), spell)])[1] == fair(80, 6).tolist()


def test_an_id_that_looks_like_a_card(tmp_path):
    assert read(tmp_path, lines(fair(300, 6), form="{n:02x} {cards}"))[1] == fair(300, 6).tolist()
    for width in (6, 52):
        assert read(tmp_path, lines(fair(40, width), str, form="{n} {cards}"))[1] == fair(40, width).tolist()


def test_a_seat_number_is_not_taken_for_a_card(tmp_path):
    text = lines(fair(300, 6), str, form="{seat} {cards}")
    with pytest.raises(InputError, match="--columns 2-7"):
        read(tmp_path, text)
    assert read(tmp_path, text, columns=range(1, 7))[1] == fair(300, 6).tolist()


@pytest.mark.parametrize(
    ("numbering", "cards"),
    [
        ("rank_major", "2c 2d 5c 5d As 3c"),
        ("suit_major", "2c 3c Ac 2d As 6c"),
        ("suit_major_ace_first", "Ac 2c Kc Ad Ks 5c"),
    ],
)
def test_numberings(tmp_path, numbering, cards):
    _, (row,) = read(tmp_path, ["0 1 12 13 51 4"], numbering=numbering)
    assert " ".join(CARDS[card] for card in row) == cards


@pytest.mark.parametrize("spell", [ten, str])
@pytest.mark.parametrize("at", [0, 40, 79])
@pytest.mark.parametrize("last", ["", "Zz", "152", "7 7", "-3"])
def test_a_spoilt_line_is_named_and_the_rest_kept(tmp_path, spell, at, last):
    text = lines(fair(80), spell, form="{n} {cards}")
    text[at] = f"{text[at].rpartition(' ')[0]} {last}"
    file, found = read(tmp_path, text)
    assert str(file.unreadable) == f"line {at + 1}"
    assert found == np.delete(fair(80), at, axis=0).tolist()


@pytest.mark.parametrize("spell", [ten, str])
@pytest.mark.parametrize("filler", ["", ",,,", " ?? ?? ??", " -1 -1 -1", " null"])
def test_a_hidden_dealer(tmp_path, spell, filler):
    rows = fair(300, 6)
    text = lines(rows, spell, form="{n} {cards}")
    text[::3] = lines(rows[::3, :3], spell, form="{n} {cards}" + filler)
    rows[::3, 3:] = HIDDEN
    assert read(tmp_path, text)[1] == rows.tolist()


def test_a_garbled_dealer_is_not_a_hidden_one(tmp_path):
    file, _ = read(tmp_path, [*lines(fair(80, 6)), "Ah Kd 2c Xq Yq Zq"])
    assert (str(file.unreadable), file.no_dealer.count) == ("line 81", 0)


def test_a_header_may_put_the_dealer_first(tmp_path):
    text = [f"{a},play,{b}" for a, b in zip(lines(fair(80, 6)[:, 3:]), lines(fair(80, 3)), strict=True)]
    assert read(tmp_path, ["dealer,decision,player", *text])[1] == fair(80, 6).tolist()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ([], "no decks or deals"),
        (["just words"], "no decks or deals"),
        (lines(fair(80, 5)), "5 cards"),
        (lines(fair(40), str) + lines(fair(40) + 1, str), "both 0 and 52"),
    ],
)
def test_refusals(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_columns_are_put_in_the_order_of_their_labels(tmp_path):
    text = ["p1,d1,p2,d2,p3,d3", *lines(fair(80, 6)[:, [0, 3, 1, 4, 2, 5]], gap=",")]
    assert read(tmp_path, text)[1] == fair(80, 6).tolist()


def test_fences_totals_and_wide_letters(tmp_path):
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "2c2d2h2s3c3d")
    file, found = read(tmp_path, ["```", *lines(fair(80, 6)), wide, "Total,81", "```"])
    assert (found, file.unreadable.count) == ([*fair(80, 6).tolist(), list(range(6))], 0)


def test_a_spoilt_column_does_not_shorten_every_deck(tmp_path):
    with pytest.raises(InputError, match="short of a deck"):
        read(tmp_path, lines(fair(300)[:, 1:], str, form="1.2e+01 {cards}"))
