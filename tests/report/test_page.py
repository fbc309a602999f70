import re
from html.parser import HTMLParser

import pytest
from msgspec.structs import replace

from tcpverify.game.wording import rules_in_words
from tcpverify.report.page import MAX_BYTES, draw_page
from tcpverify.report.summary import REFERENCE_NOTICE
from tcpverify.result.model import Cost, EngineInfo, FileDigest, Parties
from tests.report.results import (
    RETURNS,
    SPEC,
    attempt,
    bare,
    check,
    failing,
    incomplete,
    passing,
    saying,
    shuffle,
)


class Page(HTMLParser):
    def __init__(self, result, printed=False):
        super().__init__()
        self.tags, self.attributes, self.words = [], [], []
        html = draw_page(result)
        self.feed(re.sub(r"(?s)</summary>.*?</details>|<div class=.screen.>.*?</div>", "", html) if printed else html)
        self.text = " ".join("".join(self.words).split())
        self.first_page = self.text.partition("not an accredited certificate")[0]

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes
        if tag in ("td", "th", "dd", "small"):
            self.words.append(" ")

    def handle_data(self, data):
        if self.cdata_elem not in ("script", "style"):  # a newer Python also sets it in the title
            self.words.append(data)

    def values(self, name):
        return [value for key, value in self.attributes if key == name]


@pytest.mark.parametrize("result", [passing(), failing(), incomplete(), bare()])
def test_the_page_gives_the_verdict_and_stands_alone(result):
    page = Page(result)
    assert f"Verdict {result.verdict.upper()}" in page.first_page
    assert not {"script", "link", "img", "iframe"} & set(page.tags)
    assert set(page.values("href")) <= {f"#{id}" for id in page.values("id")}
    assert "None" not in page.text


def test_a_narrowed_scope_goes_wherever_the_verdict_does():
    text = Page(passing(scope=["hands", "payouts"], narrowed=True)).text
    assert text.count("PASS") == text.count("PASS (hands and payouts only)") == 2
    assert "Shuffle outside the scope" in text


def test_only_the_reference_engine_is_announced_as_such():
    assert REFERENCE_NOTICE in Page(passing(engine=EngineInfo(kind="reference", target=""))).first_page
    assert REFERENCE_NOTICE not in Page(passing()).text


def test_what_did_not_run_stands_beside_the_verdict():
    banner, _, rest = Page(passing()).first_page.partition("Build")
    assert "1 check reached no answer." in banner
    assert "Optional checks that could not run: whether the player's balance moves by what was won." in rest
    page = Page(incomplete(problems=["A wrong id."])).first_page
    assert "Required checks that could not run: whether ties are settled by the rules. It offers no settle." in page
    assert "A wrong id." in page
    assert "Pair Plus 92.72% not established" in page


def test_rules_come_with_pay_tables_assumptions_and_errata():
    text = (page := Page(passing())).text
    assert all(words in text for _, words in rules_in_words(SPEC))
    assert "Pair Plus, to 1: straight flush 40; three of a kind 30; straight 6; flush 3; pair 1" in page.first_page
    assert "A tie returns both stakes." in text
    assert "A straight: The sheet omits the bonus." in text


def test_a_failure_shows_cards_amounts_returns_and_statistics():
    page = Page(failing())
    assert "F1 A tie loses the Ante." in page.first_page
    assert "Pair Plus differs 92.72% 97.68%" in page.first_page
    assert "ten of diamonds" in page.values("aria-label")
    for words in ("Ante differs 0.00 -5.00", "Twice running.", "22,100 sampled", "97.6833% 5397/5525"):
        assert words in page.text
    for words in ("Retest on a fresh sample: alarm raised", "1 in 100,000", "comes first too often"):
        assert words in page.text


def test_a_failed_check_without_a_finding_is_on_the_first_page():
    result = bare(verdict="fail", checks=[check("hands.ordering", "fail", detail="It died.")])
    assert "It died." in Page(result).first_page


def test_returns_that_print_alike_still_differ():
    result = failing(returns=[replace(RETURNS[2], engine="51230001/55250000")])
    assert "Pair Plus differs 92.72% 92.72%" in Page(result).first_page


def test_other_peoples_words_stay_text():
    page = Page(saying('"></style></title><b>{{ 7 * 7 }}\x1b\u202e\udc80'))
    assert page.tags == Page(saying("plain")).tags
    assert r'"></style></title><b>{{ 7 * 7 }}\x1b\u202e\udc80' in page.text
    assert not set("\x1b\u202e\udc80") & set(page.text)


def test_a_flood_of_text_is_cut():
    assert len(draw_page(saying("x" * 1_000_000))) < 300_000


def test_a_statistic_that_fails_outright_is_marked_whatever_its_p_value():
    sample = attempt(p=1.0)
    assert "fails outright" not in Page(failing(shuffle=shuffle(sample))).text
    sample.statistics[0].outright = True
    assert "Card by position fails outright" in Page(failing(shuffle=shuffle(sample))).text


def test_only_named_files_identify_the_engine():
    def with_file(named):
        file = FileDigest(path="engine.js", sha256="ab" * 32, named=named)
        return Page(passing(engine=replace(passing().engine, files=[file])))

    assert "engine files not identified" in with_file(named=False).first_page
    assert "engine files not identified" not in with_file(named=True).text
    assert "ab" * 32 in with_file(named=False).text
    assert "name and version are the engine's own word" in with_file(named=True).first_page


def test_parties_are_shown_as_given_and_never_made_up():
    page = Page(passing())
    assert "Audit run by not stated Customer not stated" in page.first_page
    assert "not stated Authorised by" in page.text
    page = Page(passing(parties=Parties(tester="QA", customer="Studio", authoriser="Lead"), reproduce="tcpverify x"))
    assert "Audit run by QA Customer Studio" in page.first_page
    assert "Lead Authorised by" in page.text
    assert "run: tcpverify x" in page.text


def test_many_gaps_are_counted_on_the_first_page_and_explained_later():
    page = Page(incomplete(checks=[check(f"payouts.c{n}", "not_tested", detail=f"Reason {n}.") for n in range(9)]))
    assert "Required checks that could not run: 9 on payouts." in page.first_page
    assert all(f"Reason {n}." in page.text for n in range(9))


def test_a_huge_result_stays_under_a_megabyte():
    result = saying('"\U000e0001' * 3000)
    result.findings = [replace(result.findings[0], id=f"F{n}") for n in range(1, 14)]
    result.notes *= 14
    page = draw_page(result)
    assert len(page.encode()) < MAX_BYTES
    assert "the rest is in result.json" in page


def test_a_long_list_says_how_much_is_not_shown():
    assert "Not shown: 50 more notes." in Page(passing(notes=["A note."] * 250)).text


def test_a_fault_is_not_said_to_fail_a_check_on_return_that_others_may_have_failed():
    first, second = failing().findings
    costs = [Cost(return_change=change, exact=True, basis="") for change in ({"ante": "-1/900"}, {})]
    findings = [replace(each, cost=cost) for each, cost in zip((first, second), costs, strict=True)]
    checks = [check(id, "fail", caused_by=["F1", "F2"]) for id in ("rtp.exact", "rtp.claim", "rtp.floor")]
    _, one, two = draw_page(failing(checks=checks, findings=findings)).split('<article class="finding"')

    def listed_under(heading, html):
        return re.findall(r"#check-([\w.]+)", "".join(re.findall(f"<dt>{heading}</dt><dd>(.*?)</dd>", html)))

    assert listed_under("Also fails", one) == ["rtp.exact"]
    assert listed_under("May also fail", one) == ["rtp.claim", "rtp.floor"]
    assert listed_under("May also fail", two) == ["rtp.exact", "rtp.claim", "rtp.floor"]
    assert "this fault and 1 other together" in one
    assert listed_under("Also fails", draw_page(failing())) == ["rtp.claim"]
