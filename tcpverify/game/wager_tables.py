"""Reads what a spec says of its wagers: [pays.*], [limits] and [wagers.*]."""

from collections.abc import Callable
from typing import Any, get_args

from msgspec.structs import replace

from tcpverify.game.figures import share_of
from tcpverify.game.prizes import METER, Entry, Fixed, Prize
from tcpverify.game.spec import Equals, Limits, Needs, Spec, WagerRules
from tcpverify.game.values import MAX_PRIZE, Section, Value
from tcpverify.game.wagers import LINES, label

_THE_METER: tuple[str, ...] = (METER, "the_meter", "jackpot", "the_jackpot")
_THE_METER += ("100%", "100_%", *(f"100%_of_{words}" for words in _THE_METER))
_OF_A_JACKPOT = ("meter", "seed", "contribution", "envy")


def require_wager(value: Value, wager: str, wagers: tuple[str, ...]) -> None:
    if wager not in wagers:
        value.refuse(f"this spec has no {label(wager)} wager. Add [pays.{wager}], or remove this.")


def read_pays(tables: Section, game: Spec) -> dict[str, dict[str, Entry]]:
    return {line: _pay_table(tables[line], line, game.best_first(line)) for line in LINES if line in tables}


def _pay_table(table: Value, line: str, best_first: tuple[str, ...]) -> dict[str, Entry]:
    given = table.section(best_first)
    entries = {category: _entry(given[category], line) for category in best_first if category in given}
    if not entries:
        table.refuse(f"is empty. Remove it, or give odds for: {', '.join(best_first)}.")
    lowest = list(entries)[-1]
    for category in best_first[: best_first.index(lowest)]:
        if category not in entries and category not in LINES[line].grading.part_of:
            table.child(category).refuse(f"missing, though the lower line {lowest} is paid. Add its odds.")
    return entries


def _entry(value: Value, line: str) -> Entry:
    if isinstance(value.raw, dict):
        return Fixed(_amount(value.section(Fixed.__struct_fields__).need("fixed", "100000")))
    if not value.says(*_THE_METER):
        return Prize(value.odds()).entry
    if not LINES[line].jackpot:
        value.refuse(f"{label(line)} has no meter. Give odds, or move the prize to [pays.progressive].")
    return METER


def _amount(value: Value) -> int:
    return value.money_up_to(MAX_PRIZE)


def refuse_idle_rounding(rules: Section, game: Spec) -> None:
    """Raises InputError for a unit with no rule, or for fractional odds that are whole at no stake allowed."""
    if "rounding_unit" in rules and not game.rounding:
        rules["rounding_unit"].refuse('says nothing by itself. Add rounding = "down" (or "up", "nearest").')
    for wager in game.wagers if not game.rounding else ():
        rule, step = game.stake_rule(wager), game.whole_step(wager)
        if rule.most and rule.most // step * step < (rule.least or 1):
            rules.table.child("rounding").refuse(
                f"missing, though no stake allowed on {label(wager)} wins whole amounts at its odds. "
                'Add it, for example: rounding = "down"'
            )


def read_stakes(limits: Section, tables: Section, game: Spec) -> Spec:
    """Returns the game with its limits and each wager's own rules."""
    given = Limits(**{key: value.stake() for key, value in limits.items()})
    if given.min and given.max and given.min > given.max:
        limits["min"].refuse(f"{given.min} is above the maximum, {given.max}. Swap or correct them.")
    own = {wager: _wager_rules(table, wager, game) for wager, table in tables.items()}
    game = replace(game, limits=given, wager_rules=own)
    for wager in game.wagers:
        _refuse_unplayable(tables.table.child(wager), wager, game)
        for cap in ("max_payout", "max_hand_payout"):
            if cap in limits and not LINES[wager].jackpot:
                _refuse_low_cap(limits[cap], game.stake_rule(wager).most)
    return game


def _refuse_low_cap(cap: Value, top_stake: int | None) -> None:
    if not top_stake:
        cap.refuse("a cap is measured at the top stake. Add limits.max.")
    if cap.stake() < top_stake:
        cap.refuse(f"it would not even pay the top stake, {top_stake}, at 1 to 1. Raise it.")


def _wager_rules(table: Value, wager: str, game: Spec) -> WagerRules:
    require_wager(table, wager, game.wagers)
    given = table.section(WagerRules.__struct_fields__)
    readers: dict[str, Callable[[Value], Any]] = {
        **dict.fromkeys(("min", "max", "stake"), Value.stake),
        **dict.fromkeys(("meter", "seed"), _amount),
        "equals": lambda value: value.choice(get_args(Equals)),
        "needs": lambda value: _needs(value, wager, game),
        "contribution": _contribution,
        "envy": lambda value: {name: _amount(each) for name, each in value.section(game.best_first(wager)).items()},
    }
    for key, value in given.items():
        if key in _OF_A_JACKPOT and not LINES[wager].jackpot:
            value.refuse(f"{label(wager)} has no jackpot. Move it to [wagers.progressive].")
        if key in ("min", "max", "equals") and "stake" in given:
            value.refuse(f"cannot go with a fixed stake. Remove it, or remove {given['stake'].key}.")
    if wager == "ante" and "equals" in given:
        given["equals"].refuse("only a side bet can be tied to the Ante. Move it to one, as in [wagers.pair_plus].")
    return WagerRules(**{key: readers[key](value) for key, value in given.items()})


def _needs(value: Value, wager: str, game: Spec) -> str:
    needs: str = value.choice(get_args(Needs))
    for other in needs.split("_or_") if needs != "none" else ():
        if wager in ("ante", other):
            value.refuse(f"cannot be {value.shown}, as {label(wager)} would need itself. Remove it, or name another.")
        require_wager(value, other, game.wagers)
    return needs


def _contribution(value: Value) -> str:
    share = value.percentage()
    if share_of(share) > 1:
        value.refuse(f'cannot be {value.shown}. Write the share of each stake that goes on the meter, such as "70%".')
    return share


def _refuse_unplayable(table: Value, wager: str, game: Spec) -> None:
    """Raises InputError where a wager's rules, with what it takes from [limits], cannot be met or priced."""
    own, rule, ante = game.rules_of(wager), game.stake_rule(wager), game.stake_rule("ante")
    if rule.least and rule.most and rule.least > rule.most:
        table.refuse(f"its minimum, {rule.least}, is above its maximum, {rule.most}. Give it both min and max.")
    least, tops = max(rule.least or 1, ante.least or 1), [each.most for each in (rule, ante) if each.most]
    if own.equals and least > min(tops, default=least):
        table.child("equals").refuse("no stake is within both its limits and the Ante's. Correct the limits.")
    if LINES[wager].jackpot:
        _refuse_unplayable_jackpot(table, own, METER in game.pays[wager].values())
    elif game.has_fixed_prize(wager) and not rule.least:
        table.child("min").refuse("missing, though the return on a fixed prize depends on the stake. Add it.")


def _refuse_unplayable_jackpot(table: Value, own: WagerRules, pays_the_meter: bool) -> None:
    if not own.stake:
        table.child("stake").refuse("missing. Add the wager's fixed stake, for example: stake = 100")
    if pays_the_meter and not own.meter:
        table.child("meter").refuse(
            "missing. Add the jackpot at which returns are stated, for example: meter = 1000000"
        )
    for key in ("meter", "seed", "contribution"):
        if getattr(own, key) and not pays_the_meter:
            table.child(key).refuse('no prize is the meter. Remove it, or pay one, as in spade_royal = "meter".')
    if own.meter and own.seed and own.meter < own.seed:
        table.child("meter").refuse(f"{own.meter} is below the seed, {own.seed}, from which it only grows. Raise it.")
