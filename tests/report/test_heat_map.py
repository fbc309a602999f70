from msgspec.structs import replace

from tcpverify.report.heat_map import marks
from tcpverify.report.page import draw_page
from tcpverify.result.shuffle import Residuals, Sensitivity
from tests.report.results import attempt, passing, shuffle
from tests.report.test_page import Page


def showing(**fields):
    return passing(shuffle=replace(shuffle(attempt()), **fields))


def test_marks_and_words_point_at_the_card():
    values = [[0.0] * 52, [2.0, *[0.9] * 50, -9.0]]
    residuals = Residuals(source="rounds", positions=["player", "dealer"], values=values)
    assert [mark[:2] for mark in marks(residuals)] == [
        ("over level2", "M3 15h6v6h-6z"),
        ("under level4", "M613 13h10v10h-10z"),
    ]
    labels = Page(showing(residuals=[residuals])).values("aria-label")
    assert any("1 of 104" in label and "the ace of spades to the dealer (-9.0)" in label for label in labels)


def test_the_fullest_map_is_whole_and_small():
    residuals = Residuals(source="shuffle", positions=[str(n) for n in range(1, 53)], values=[[9.0] * 52] * 52)
    page = draw_page(showing(residuals=[residuals]))
    assert page.count("h10v10") > 52 * 52
    assert len(page.encode()) - len(draw_page(showing()).encode()) < 60_000


def test_the_page_says_what_a_pass_means():
    reach = Sensitivity(
        source="shuffle", sample=10_000, tests=16, power=0.9, position_bias=0.026, win_rate_shift=0.019, seed_bits=24
    )
    text = Page(showing(sensitivity=[reach], limits=["That it is unpredictable."])).text
    for words in ("10,000 shuffles", "16 tests", "2.60%", "1.90 percentage points", "24 bits", "is unpredictable"):
        assert words in text
