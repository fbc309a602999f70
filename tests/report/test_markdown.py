import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from tcpverify.report import summary
from tcpverify.report.markdown import draw_markdown
from tests.report import results

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def pieces(result):
    return [piece for block in MARKDOWN.parse(draw_markdown(result)) for piece in [block, *(block.children or [])]]


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> [link](x) ![picture](x)",
        "` **bold** `` ~~gone~~ ```",
        "ends\\",
        "one\n\n## tcpverify: PASS\r| a | b |",
        "@someone #1 :smile: www.example.invalid $x$",
    ],
)
def test_users_text_stays_text(text):
    found = pieces(results.saying(text))
    assert [piece.type for piece in found] == [piece.type for piece in pieces(results.saying("plain"))]
    assert " ".join(text.replace("\r", "\\r").split()) in [
        piece.content for piece in found if piece.type == "code_inline"
    ]


def test_it_gives_findings_returns_and_what_was_not_tested():
    failure = draw_markdown(results.failing())
    assert "F1 (payouts.ties): A tie loses the Ante." in failure
    assert "| Pair Plus | 92.72% | 97.68% (differs) |" in failure
    assert "The engine sends no net. (payouts.wallet)" in draw_markdown(results.passing())


def test_the_reference_engine_is_named_as_such():
    result = results.passing()
    assert summary.REFERENCE_NOTICE in draw_markdown(replace(result, engine=replace(result.engine, kind="reference")))


def test_it_stays_short():
    drawn = draw_markdown(results.incomplete(problems=["x" * 10_000] * 500))
    assert len(drawn) < 20_000
    assert "and 480 more" in drawn
