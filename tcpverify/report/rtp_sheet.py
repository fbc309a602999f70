"""What `tcpverify rtp` says of one spec, and of several side by side."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from tcpverify.game.spec import Spec
from tcpverify.game.wagers import WAGERS, wager_label
from tcpverify.judge.claims import judge_claim, return_rows
from tcpverify.oracle.cases import every_case
from tcpverify.oracle.par import par_sheet
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.report.par_terminal import par_lines, table
from tcpverify.report.summary import as_percent
from tcpverify.report.text import one_line
from tcpverify.result.model import ClaimResult, Return
from tcpverify.result.par import ParSheet, ParWager

_FLOOR = {True: "holds", False: "FAILS", None: "not established"}


class RtpSheet(Struct, kw_only=True):
    """As `--json` prints it."""

    format: int = 1
    game: str
    returns: list[Return]
    best_play: str
    claims: list[ClaimResult]
    par: ParSheet

    @classmethod
    def of(cls, spec: Spec) -> "RtpSheet":
        analysis = Analysis(Game.of(spec))
        cases = every_case(spec, analysis)
        return cls(
            game=spec.name,
            returns=return_rows(analysis.returns(spec.wagers), {}, {}, {}),
            best_play=analysis.best_play_in_words(),
            claims=[judge_claim(claim, cases) for claim in spec.claims],
            par=par_sheet(spec, analysis, cases),
        )

    def statements(self) -> list[tuple[bool | None, str]]:
        """Whether each claim and the floor holds for the rules, with the reason."""
        floor = [(self.par.floor.holds, self.par.floor.explanation)] if self.par.floor else []
        return [*((claim.holds_for_spec, claim.explanation) for claim in self.claims), *floor]

    def lines(self) -> Iterator[str]:
        yield one_line(self.game)
        for row in self.returns:
            yield f"{wager_label(row.wager)} ({row.basis}): {as_percent(row.spec, 4)} = {row.spec}"
        yield self.best_play
        yield from (words for _, words in self.statements())
        yield ""
        yield from par_lines(self.par)


def side_by_side(sheets: Mapping[str, RtpSheet]) -> Iterator[str]:
    """A column for each spec, and then every claim or floor that does not hold."""
    columns = [_column(sheet) for sheet in sheets.values()]
    for number, (spec, sheet) in enumerate(sheets.items(), 1):
        yield f"[{number}] {one_line(sheet.game)} ({one_line(spec)})"
    rows = [("", *(f"[{number}]" for number in range(1, len(sheets) + 1)))]
    for wager in (*WAGERS, ""):
        headings = dict.fromkeys(heading for column in columns for heading in column.get(wager, ()))
        rows += [(heading, *(column.get(wager, {}).get(heading, "-") for column in columns)) for heading in headings]
    yield ""
    yield from table(rows)
    for number, sheet in enumerate(sheets.values(), 1):
        yield from (f"\n[{number}] {words}" for holds, words in sheet.statements() if not holds)


def _column(sheet: RtpSheet) -> dict[str, dict[str, str]]:
    """By wager and then by heading. What is of the whole game comes under no wager."""
    failed, floor = sum(not claim.holds_for_spec for claim in sheet.claims), sheet.par.floor
    claims = f"{failed} of {len(sheet.claims)} FAIL" if failed else "hold" if sheet.claims else "-"
    whole = {"Claims": claims, "Floor": f"{floor.printed} {_FLOOR[floor.holds]}" if floor else "-"}
    return {wager.wager: dict(_figures(wager)) for wager in sheet.par.wagers} | {"": whole}


def _figures(wager: ParWager) -> Iterator[tuple[str, str]]:
    yield f"{wager_label(wager.wager)} return", as_percent(wager.return_initial, 4)
    if wager.wager == "ante":
        yield "  per total staked", as_percent(wager.return_total, 4)
    yield "  house edge", as_percent(wager.house_edge_initial, 4)
    yield "  hit frequency", as_percent(wager.hit_frequency, 4)
    yield "  standard deviation", f"{wager.standard_deviation:.4f}"
    if worst := wager.worst:
        yield "  counted for a floor", "at least " * (not worst.exact) + as_percent(worst.return_initial, 4)
