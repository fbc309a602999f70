"""Printed returns against exact ones."""

from collections.abc import Mapping
from fractions import Fraction

from tcpverify.game.figures import fraction_text, percent
from tcpverify.game.spec import Claim
from tcpverify.game.wagers import Basis, wager_label
from tcpverify.oracle.returns import Returns
from tcpverify.result.model import ClaimResult, Return

Key = tuple[str, Basis]


def gives(claim: Claim, figure: Fraction) -> bool:
    """Whether the figure, rounded or cut off at the printed precision, is the printed one."""
    digits = claim.rtp.removesuffix("%")
    step = Fraction(1, 100 * 10 ** _places(claim))
    return -step / 2 <= figure - Fraction(digits) / 100 < step


def claimed(claim: Claim, figures: Returns) -> Key:
    """The figure that the claim is about."""
    if claim.wager is None:
        keys = [_key(wager, claim.basis or "initial") for wager, _ in figures]
        return min(keys, key=figures.__getitem__)
    bases: tuple[Basis, ...] = (claim.basis,) if claim.basis else ("initial", "total")
    keys = [_key(claim.wager, basis) for basis in bases]
    return next((key for key in keys if gives(claim, figures[key])), keys[0])


def judge_claim(claim: Claim, spec: Returns, engine: Returns | None = None) -> ClaimResult:
    """`engine` needs a figure for every wager that bears on the claim."""
    key, places = claimed(claim, spec), max(2, _places(claim))
    holds = gives(claim, spec[key])
    lowest = " and the lowest on the table" if claim.wager is None else ""
    if holds:
        sentences = [f"The printed {claim.rtp} holds for the rules: it is the {_name(key)}{lowest}."]
    else:
        sentences = [
            f"The printed {claim.rtp} does not hold for the rules: the {_name(key)}"
            f"{', the lowest on the table,' if lowest else ''} is {percent(spec[key], places)}.",
            _matches(claim, spec),
        ]
    if claim.wager is None:
        sentences.append("The claim names no wager.")
        if key[0] != "ante":
            initial, total = (percent(spec["ante", basis]) for basis in ("initial", "total"))
            sentences.append(f"Ante and Play return {initial} per Ante and {total} per total staked.")
    holds_for_engine = None
    if engine is not None:
        theirs = claimed(claim, engine) if claim.wager is None else key
        holds_for_engine = gives(claim, engine[theirs])
        if not holds_for_engine:
            if theirs != key and not gives(claim, engine[key]):
                sentences.append(f"The engine's {_name(key)} is {percent(engine[key], places)}.")
            sentences.append(
                f"It does not hold for the engine, whose {_name(theirs)}"
                f"{', its lowest,' if lowest else ''} is {percent(engine[theirs], places)}."
            )
    return ClaimResult(
        printed=claim.rtp,
        wager=claim.wager,
        basis=claim.basis,
        holds_for_spec=holds,
        holds_for_engine=holds_for_engine,
        explanation=" ".join(sentences),
    )


def _places(claim: Claim) -> int:
    return len(claim.rtp.removesuffix("%").partition(".")[2])


def _key(wager: str, basis: Basis) -> Key:
    """A side bet has one stake, so both its bases are the same figure."""
    return wager, basis if wager == "ante" else "initial"


def _name(key: Key) -> str:
    wager, basis = key
    per = {"initial": " per Ante", "total": " per total staked"}[basis] if wager == "ante" else ""
    return f"{wager_label(wager)} return{per}"


def _matches(claim: Claim, figures: Returns) -> str:
    names = [_name(key) for key, figure in figures.items() if gives(claim, figure)]
    return f"It matches the {' and the '.join(names)}." if names else "It matches no wager on either basis."


def return_rows(rules: Returns, engine: Returns, with_best_play: Returns, rests_on: Mapping[str, str]) -> list[Return]:
    """Exact returns as the result records them."""
    return [
        Return(
            wager=key[0],
            basis=key[1],
            spec=fraction_text(figure),
            engine=fraction_text(engine[key]) if key in engine else None,
            engine_best_play=fraction_text(with_best_play[key]) if key in with_best_play else None,
            rests_on=rests_on.get(key[0], ""),
        )
        for key, figure in rules.items()
    ]
