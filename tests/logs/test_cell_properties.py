"""Whatever is written in a way that the manual lists is read back exactly, and any other text is refused in words."""

from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tcpverify.game.cards import CARDS, RANK_NAMES, RANKS, SUIT_NAMES
from tcpverify.sources.logs.rounds.amounts import Ambiguous, AmountReader, AmountSample
from tcpverify.sources.logs.rounds.cards import CardCellReader
from tcpverify.sources.logs.rounds.cells import REFUSED, Cells, Unreadable
from tcpverify.sources.logs.rounds.groups import UNDATED, Grouping, date_order, day_of
from tcpverify.sources.logs.rounds.options import LogOptions

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
minor_units = st.integers(-(10**10), 10**10)


def reader(decimal=None):
    return AmountReader(AmountSample([]), LogOptions(amounts="major", decimal=decimal))


@seeded
@given(
    minor_units,
    st.sampled_from([0, 2, 3, 8]),
    st.sampled_from([("point", "."), ("comma", ",")]),
    st.sampled_from(["", "other", " ", "'", "\u00a0"]),
    st.sampled_from(["{}", "${}", "{} €", "EUR {}"]),
    st.sampled_from(["-{}", "\u2212{}", "({})", "{}-"]),
)
def test_an_amount_is_read_exactly(minor, places, decimal, thousands, currency, loss):
    name, mark = decimal
    thousands = ".,".replace(mark, "") if thousands == "other" else thousands
    text = f"{Decimal(abs(minor)).scaleb(-places):,f}".translate({ord(","): thousands, ord("."): mark})
    text = currency.format(loss.format(text) if minor < 0 else text)
    assert reader(name).read(text, places) == minor
    with suppress(Ambiguous):  # with the mark unsaid, it may ask but never guesses wrong
        assert reader().read(text, places) == minor


@seeded
@given(minor_units, minor_units)
def test_exponents_and_the_noise_of_floats_are_read(one, other):
    assert reader("point").read(f"{Decimal(one).scaleb(-2):E}", 2) == one
    assert reader("point").read(repr(one / 100 - other / 100), 2) == one - other


@seeded
@given(minor_units, st.integers(1, 999))
def test_part_of_a_minor_unit_is_never_rounded_away(minor, thousandths):
    with pytest.raises(Unreadable, match="whole number"):
        reader("point").read(f"{Decimal(1000 * minor + thousandths).scaleb(-5):f}", 2)


@seeded
@given(st.text("0123456789.,-+() '$€eE\u0665x", max_size=12))
def test_any_text_is_an_amount_with_a_digit_or_is_refused(text):
    with suppress(Unreadable, Ambiguous):
        assert reader().read(text, 2) == 0 or set(text) & set("123456789")


SPELLINGS = [
    lambda rank, suit: rank + suit,
    lambda rank, suit: (rank.replace("T", "10") + suit).upper(),
    lambda rank, suit: suit.upper() + rank,
    lambda rank, suit: rank.lower() + "♣♦♥♠"["cdhs".index(suit)],
    lambda rank, suit: f"{RANK_NAMES[RANKS.index(rank)]} of {SUIT_NAMES['cdhs'.index(suit)]}",
]
hands = st.tuples(
    st.lists(st.integers(0, 51), min_size=3, max_size=3),
    st.sampled_from(SPELLINGS),
    st.sampled_from([" ", ",", ", ", "|", ""]),
)


@seeded
@given(st.lists(hands, min_size=1, max_size=8))
def test_a_column_of_hands_is_read_in_any_mix_of_spellings(column):
    texts = [
        (gap or " " * (spell is SPELLINGS[-1])).join(spell(*CARDS[n]) for n in hand) for hand, spell, gap in column
    ]
    assert CardCellReader(3, None)(Cells.of(texts)).tolist() == [int.from_bytes(hand, "little") for hand, *_ in column]


@seeded
@given(st.lists(st.text("AKT2910cdhsS ,x?\x00é", min_size=5, max_size=9), min_size=1, max_size=8))
def test_the_quick_way_to_read_hands_agrees_with_the_grammar(texts):
    def slowly(text):
        with suppress(Unreadable):
            return CardCellReader(3, None).read(text.strip())
        return REFUSED

    assert CardCellReader(3, None)(Cells.of(texts)).tolist() == list(map(slowly, texts))


moments = st.datetimes(datetime(2010, 1, 1), datetime(2060, 1, 1))
TIMES = [
    *((None, form) for form in ("%Y-%m-%dT%H:%M:%S+09:00", "%Y/%m/%d %H:%M", "%Y%m%d", "%d %B %Y", "%b %d, %Y")),
    *(("dmy", form) for form in ("%d/%m/%Y %H:%M", "%d.%m.%y", "%d-%b-%y %H:%M")),
    *(("mdy", form) for form in ("%m/%d/%Y %I:%M %p", "{0.month}/{0.day}/%y %H:%M")),
    *((None, form) for form in ("{1}", "{1}000", "{2}")),
]


def written(moment, form):
    serial = (moment.date() - date(1899, 12, 30)).days + moment.hour / 24
    return moment.strftime(form).format(moment, int(moment.replace(tzinfo=UTC).timestamp()), serial)


@seeded
@given(st.lists(moments, min_size=2, max_size=6), st.sampled_from(TIMES))
def test_a_column_of_times_gives_its_days_whatever_its_first_row(column, time):
    (order, form), days = time, Grouping()
    texts = [written(moment, form) for moment in column]
    places = days.date_reader(order, texts[:1], 10)(Cells.of(texts))
    assert [days.labels[place] for place in places] == [str(moment.date()) for moment in column]
    assert date_order(texts)[1] in (None, order)


@seeded
@given(st.text("0123456789-/.: Tmar", max_size=14), st.sampled_from([None, "dmy", "mdy"]))
def test_any_text_is_a_real_day_or_undated(text, order):
    day = day_of(text, order)
    assert day == UNDATED or str(date.fromisoformat(day)) == day
