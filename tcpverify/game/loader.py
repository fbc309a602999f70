"""Reads a spec, given its name or path. Whatever it does not understand, it refuses."""

import hashlib
from collections.abc import Callable
from typing import Any, get_args

from msgspec.structs import replace

from tcpverify.game.cards import split_cards
from tcpverify.game.errors import InputError
from tcpverify.game.prizes import Direction
from tcpverify.game.spec import (
    AceLow,
    Assumption,
    BonusPaid,
    Claim,
    Control,
    DecisionOrder,
    Example,
    Limits,
    NotQualified,
    OnFold,
    PaidWhen,
    Rules,
    Spec,
    SpecFile,
    TableRules,
    Tie,
)
from tcpverify.game.spec_files import FORMAT as FORMAT
from tcpverify.game.spec_files import built_in_specs as built_in_specs
from tcpverify.game.spec_files import find, read
from tcpverify.game.values import Section, Value
from tcpverify.game.wager_tables import read_pays, read_stakes, refuse_idle_rounding, require_wager
from tcpverify.game.wagers import HAND_ORDER, LINES, PRIZE_LINES, WAGERS, Basis, Decision

DEFAULT_SPEC = "three-card-stud"
MAX_HANDS = 16  # with the dealer's, 51 cards
MAX_ROUNDING_UNIT = 1_000_000

_TOP_KEYS = (
    *("format", "extends", "remove"),
    *("wagers" if field == "wager_rules" else field for field in Spec.__struct_fields__),
)
_ASSUMABLE = (
    *("rules", "pays", "wagers", "limits", "table", "claims", "examples"),
    *(f"rules.{key}" for key in Rules.__struct_fields__),
    *(f"limits.{key}" for key in Limits.__struct_fields__),
    *(f"table.{key}" for key in TableRules.__struct_fields__),
)


def load_spec(name_or_path: str = DEFAULT_SPEC) -> SpecFile:
    source, path = find(name_or_path)
    try:
        merged, files = read(source, path)
        spec = _spec_or_refusal(Value(merged))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    if len(files) == 1:
        return SpecFile(spec, source, files[0].sha256)
    digests = "".join(f"{file.sha256}\n" for file in files)
    return SpecFile(spec, source, hashlib.sha256(digests.encode()).hexdigest(), files)


def _spec_or_refusal(document: Value) -> Spec:
    try:
        return _spec(document.section(_TOP_KEYS))
    except InputError:
        # Only here, so that no word that it looks for can cost a sound spec its loading.
        from tcpverify.game.other_games import refuse_other_games

        refuse_other_games(document)
        raise


def _spec(top: Section) -> Spec:
    top.need("format", str(FORMAT))
    name = top.need("name", '"Three Card Stud"').text()
    tables = top.section("pays", tuple(PRIZE_LINES))
    given_rules = top.section("rules", Rules.__struct_fields__)
    game = Spec(name, _rules(given_rules, tables))
    game = replace(game, pays=read_pays(tables, game))
    game = read_stakes(top.section("limits", Limits.__struct_fields__), top.section("wagers", tuple(WAGERS)), game)
    refuse_idle_rounding(given_rules, game)
    return replace(
        game,
        description=top.text("description"),
        inferred="inferred" in top and top["inferred"].flag(),
        claims=tuple(_claim(entry, game.wagers) for entry in top.entries("claims")),
        minimum_return=top["minimum_return"].percentage() if "minimum_return" in top else None,
        table=_table(top.section("table", TableRules.__struct_fields__)),
        examples=tuple(_example(entry, game) for entry in top.entries("examples")),
        assumptions=tuple(_assumption(entry) for entry in top.entries("assumptions")),
    )


def _rules(rules: Section, pays: Section) -> Rules:
    def on_fold(table: str) -> OnFold:
        key = f"{table}_on_fold"
        if table not in pays and key not in rules:
            return "unstated"
        choices: tuple[OnFold, ...] = get_args(OnFold)
        return rules.need(key, '"paid" (or "lost", "unstated")').choice(choices)

    ace_low = rules.need("ace_low_straight", '"lowest" (or "second_highest", "highest", "none")')
    optional = {key: reader(rules[key]) for key, reader in _OPTIONAL_RULES.items() if key in rules}
    # A bonus that needs a win cannot come on a fold.
    needs_a_win = optional.get("ante_bonus_paid", "always") != "always"
    if needs_a_win and "ante_bonus_on_fold" in rules and on_fold("ante_bonus") != "lost":
        rules["ante_bonus_on_fold"].refuse('a folded hand wins nothing, and ante_bonus_paid needs a win. Write "lost".')
    return Rules(
        dealer_qualifies=rules.need("dealer_qualifies", '"Q" (or another rank, "Q-6-4", "always")').qualifier(),
        ace_low_straight=ace_low.choice(get_args(AceLow)),
        tie=rules.need("tie", '"push" (or "player", "dealer")').choice(get_args(Tie)),
        pair_plus_on_fold=on_fold("pair_plus"),
        ante_bonus_on_fold="lost" if needs_a_win else on_fold("ante_bonus"),
        **optional,
    )


def _hand_order(value: Value) -> tuple[str, ...]:
    order = tuple(entry.choice(HAND_ORDER) for entry in value.items())
    if sorted(order) != sorted(HAND_ORDER) or order[-1] != HAND_ORDER[-1]:
        value.refuse(f"must list each of these once, best first, and high_card last: {', '.join(HAND_ORDER)}.")
    return order


_OPTIONAL_RULES: dict[str, Callable[[Value], Any]] = {
    "side_bets_need_ante": Value.flag,
    "hand_order": _hand_order,
    "best_three_of_a_kind": Value.rank,
    "dealer_not_qualified": lambda value: value.choice(get_args(NotQualified)),
    "ante_bonus_paid": lambda value: value.choice(get_args(BonusPaid)),
    "progressive_on_fold": lambda value: value.choice(("paid", "lost")),
    "rounding": lambda value: value.choice(get_args(Direction)),
    "rounding_unit": lambda value: value.money_up_to(MAX_ROUNDING_UNIT),
}


def _claim(entry: Value, wagers: tuple[str, ...]) -> Claim:
    claim = entry.section(Claim.__struct_fields__)
    if "rtp" in claim and "house_edge" in claim:
        claim["house_edge"].refuse("a claim is a return or a house edge. Give each in a [[claims]] of its own.")
    edge = claim["house_edge"].percentages() if "house_edge" in claim else ""
    rtp = "" if edge else claim.need("rtp", '"92.72%" (or house_edge = "7.28%")').percentages()
    basis: Basis | None = claim["basis"].choice(get_args(Basis)) if "basis" in claim else None
    if "wager" not in claim:
        if basis == "total":
            claim["basis"].refuse('a claim on the total staked must name its wager. Add wager = "ante".')
        return Claim(rtp, None, basis, edge)
    wager = claim["wager"].choice((*WAGERS, "ante_and_play")).removesuffix("_and_play")
    require_wager(claim["wager"], wager, wagers)
    return Claim(rtp, wager, basis, edge)


def _table(table: Section) -> TableRules:
    controls = [entry.choice(get_args(Control)) for entry in table.entries("controls")]
    hands = table["hands"].whole(1, MAX_HANDS) if "hands" in table else 1
    paid: PaidWhen = table["pair_plus_paid"].choice(get_args(PaidWhen)) if "pair_plus_paid" in table else "unstated"
    order: DecisionOrder = (
        table["decision_order"].choice(get_args(DecisionOrder)) if "decision_order" in table else "by_seat"
    )
    least_played = None
    if strategy := table.get("strategy"):
        least_played = "best" if strategy.says("best", "best_play") else strategy.qualifier()
    return TableRules(hands, tuple(dict.fromkeys(controls)), paid, order, least_played)


def _example(entry: Value, game: Spec) -> Example:
    example = entry.section(Example.__struct_fields__)
    player = example.need("player", '"Kd 8s 6h"').hand()
    dealer = example["dealer"].hand() if "dealer" in example else None
    if shared := sorted(set(split_cards(player)) & set(split_cards(dealer or ""))):
        example["dealer"].refuse(f"the player already holds {shared[0]}. Use six different cards.")

    bets = example.need("bets", "{ ante = 1000 }").section(tuple(WAGERS))
    if not bets:
        example["bets"].refuse("is empty. Give a stake, such as { ante = 1000 }.")
    for wager, stake in bets.items():
        require_wager(stake, wager, game.wagers)
        if wager in game.equal_to_ante and "ante" in bets and stake.stake() != (ante := bets["ante"].stake()):
            stake.refuse(
                f"{stake.stake()} is not the Ante's {ante}, as wagers.{wager}.equals requires. Make them equal."
            )
    decision: Decision | None = None
    if "ante" in bets:
        decision = example.need("decision", '"play" (or "fold")').choice(get_args(Decision))
    elif "decision" in example:
        example["decision"].refuse("there is no decision without an Ante. Remove it, or bet an Ante.")

    lines = example.section("lines", tuple(LINES))
    if not lines and "net" not in example and "returned" not in example:
        entry.refuse("states no result. Add lines, net or returned.")
    return Example(
        player=player,
        dealer=dealer,
        bets={wager: bets[wager].stake() for wager in WAGERS if wager in bets},
        decision=decision,
        lines={line: lines[line].amount() for line in LINES if line in lines},
        net=example["net"].amount() if "net" in example else None,
        returned=example["returned"].amount() if "returned" in example else None,
        name=example.text("name"),
        erratum=example.text("erratum"),
    )


def _assumption(entry: Value) -> Assumption:
    assumption = entry.section(Assumption.__struct_fields__)
    text = assumption.need("text", '"A-2-3 is taken to be the lowest straight."').text()
    keys = (*_ASSUMABLE, *(f"pays.{line}" for line in PRIZE_LINES), *(f"wagers.{wager}" for wager in WAGERS))
    return Assumption(text, tuple(key.choice(keys) for key in assumption.entries("about")))
