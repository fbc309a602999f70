"""Which column plays which role."""

import re
import unicodedata
from functools import cache

from tcpverify.game.errors import InputError
from tcpverify.game.wagers import JACKPOT_WAGER, LINES, WAGERS
from tcpverify.sources.logs.rounds.options import LogOptions

CARD_ROLES = {hand: tuple(f"{hand}_{place}" for place in (1, 2, 3)) for hand in ("player", "dealer")}
DECISIONS = ("decision", "played", "folded")

# A "payout" may or may not include the stake, so it needs --payouts.
_PAYMENTS = {
    "net": "net netwin netresult profit pnl pl winloss netprofit netwinloss profitloss",
    "returned": "returned return returns",
    "payout": "payout payoff paid pay win won winnings",
}
_SYNONYMS = {
    "round_id": "roundid round roundno roundnumber roundref gameround gameroundid",
    "player": "player playercards playerhand playershand playerscards",
    "dealer": "dealer dealercards dealerhand dealershand dealerscards",
    "decision": "decision action playerdecision playeraction choice playfold playorfold",
    "played": "played raised",
    "folded": "folded fold",
    "time": "time timestamp date datetime day playedat createdat startedat settledat roundtime starttime ts",
    "ante_bonus": " ".join(f"antebonus{end}" for end in ["", *" ".join(_PAYMENTS.values()).split()]),
    **{
        kind: " ".join(f"{start}{word}" for start in ("", "total", "player") for word in words.split())
        for kind, words in _PAYMENTS.items()
    },
    **{
        role: " ".join(f"{who}{card}{place}" for who in (hand, hand[0]) for card in ("", "card", "cards", "c"))
        for hand, roles in CARD_ROLES.items()
        for place, role in enumerate(roles, 1)
    },
}
# Names that often mean something else, and so count only if no column has a better one.
_LAST_RESORTS = {"round_id": "gameid handid id gameno handno gamenumber handnumber", "player": "cards hand"}
# Extra evidence, so no log is refused for their sake. The best name comes first.
EXTRAS = {
    "account": "playerid accountid userid customerid memberid account accountno accountnumber username user "
    "playername customer player sessionid session",
    "seat": "seat seatno seatnumber seatid seatindex playerseat box boxno boxnumber spot position",
    # A bare "balance" may be the one after the round, which depends on the cards.
    "balance_before": "balancebefore balancebeforeround balancebeforebet beforebalance playerbalancebefore "
    "openingbalance startbalance startingbalance balancestart balanceatstart",
    "meter": "meterbefore jackpotmeterbefore jackpotbefore meter jackpotmeter progressivemeter metervalue "
    "progressivejackpotmeter jackpotpool progressivepool jackpotvalue jackpotsize jackpottotal jackpotbalance",
    "table": "tableid table tablename tableno tablenumber tableref",
}
_ENVY = [f"envy{bonus}{end}" for bonus in ("", "bonus") for end in ["", *" ".join(_PAYMENTS.values()).split()]]
# What kind of row it is, and what it counts. The best name comes first.
MARKS = {
    "currency": "currency currencycode ccy playercurrency walletcurrency betcurrency cur curr",
    "status": "roundstatus gamestatus betstatus status roundstate gamestate state transactionstatus "
    "txstatus txnstatus walletstatus",
    "voided": "voided void isvoid isvoided cancelled canceled iscancelled iscanceled rolledback isrolledback "
    "refunded isrefunded reversed isreversed",
    "type": "transactiontype txtype txntype trantype transtype entrytype eventtype type operation event kind",
    "wager": "bettype wagertype betname betspot wager",
    "transaction_id": "transactionid txid txnid transid tranid transactionref transactionno",
}
_OF_A_TRANSACTION = ("amount", "debit", "credit")
_AMOUNT = re.compile(
    r"(?:transaction|txn?)?(?:amount|amt|value|sum)(?:in)?(?:cents|pence|minor(?:units)?|usd|eur|gbp)?"
)
_UNIT = re.compile(
    r"(?:amount|amt)?(?:(?:(?<!w)in)?(?:(?P<minor>cents|pence|minor(?:units)?)|(?P<major>usd|eur|gbp)|utc))?$"
)


@cache
def _roles_by_name(wagers: tuple[str, ...], jackpot: bool) -> dict[str, str]:
    """The role that each known heading has, once it is `plain`. Those of a jackpot count only in a game with one."""
    roles = {name: role for role, names in _SYNONYMS.items() for name in names.split()}
    bets = {wager: (plain(wager), *WAGERS[wager].other_headings) for wager in wagers}
    bets = {wager: names for wager, names in bets.items() if jackpot or not LINES[wager].jackpot}
    roles |= dict.fromkeys(_ENVY * jackpot, "envy")
    bets["play"] = ("play", "raise", "call")
    for bet, names in bets.items():
        endings = {bet: "bet stake wager"} | {f"{bet}_{kind}": words for kind, words in _PAYMENTS.items()}
        roles |= dict.fromkeys(names, bet)
        for role, words in endings.items():
            roles |= {each: role for n in names for w in words.split() for each in (f"{n}{w}", f"{w}{n}", f"{w}s{n}")}
    return roles


def all_roles() -> list[str]:
    roles = dict.fromkeys([*_roles_by_name(tuple(WAGERS), True).values(), *_OF_A_TRANSACTION, *EXTRAS, *MARKS])
    return [role for role in roles if not role.endswith("payout")]


def plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold().replace("+", "plus")))


def _stem(name: str) -> str:
    return _UNIT.sub("", plain(name[:200]))


def role_of(name: str, jackpot: bool = False) -> str | None:
    return _roles_by_name(tuple(WAGERS), jackpot).get(_stem(name))


def is_just_jackpot(name: str) -> bool:
    """Whether a name could be that of the stake, the win or the meter."""
    return _stem(name) in WAGERS[JACKPOT_WAGER].other_headings


def is_known(name: str) -> bool:
    return role_of(name) is not None


def is_mark(name: str) -> str | None:
    """Returns the role that a column has if it says what a row counts, or that it does not count."""
    return next((role for role in ("currency", "status", "voided") if plain(name) in MARKS[role].split()), None)


def is_money(role: str) -> bool:
    return role in LINES or role in (*_OF_A_TRANSACTION, "envy") or role.endswith(("net", "returned"))


def is_amount(name: str) -> bool:
    """Whether a heading is that of a transaction's amount."""
    return bool(_AMOUNT.fullmatch(plain(name)))


def unit_named(name: str) -> str | None:
    """Returns the unit that a heading names: "minor" for ante_cents, "major" for Ante (€)."""
    if any(unicodedata.category(sign) == "Sc" for sign in name):
        return "major"
    unit = _UNIT.search(plain(name))
    return unit.lastgroup if unit else None


def place_of(name: str, names: list[str]) -> int:
    places = [at for at, other in enumerate(names) if other == name]
    places = places or [at for at, other in enumerate(names) if plain(other) == plain(name)]
    if len(places) != 1:
        raise InputError(f"it has {len(places) or 'no'} columns named {name!r}. Its columns are {_listed(names)}")
    return places[0]


def assign(names: list[str], options: LogOptions, marks: dict[str, int]) -> dict[str, int]:
    """Returns each role's column, with `marks` as given. An InputError gives a reason to follow the file's name."""
    given = dict(options.columns)
    roles = {role: place_of(name, names) for role, name in given.items() if name} | marks
    if len(set(roles.values())) < len(roles):
        raise InputError("one column is given two roles. Give each --column its own")
    found: dict[str, list[int]] = {}
    free = [at for at in range(len(names)) if at not in roles.values()]
    for at in free:
        if (role := role_of(names[at], bool(options.jackpot_stake))) and role not in given:
            found.setdefault(role, []).append(at)
    for hand, cards in CARD_ROLES.items():
        if hand in roles:
            found = {role: places for role, places in found.items() if role not in cards}
        elif all(card in found or card in roles for card in cards):
            found.pop(hand, None)  # beside three cards, it is a person or the kind of hand
    for role, others in _LAST_RESORTS.items():
        places = [at for at in free if plain(names[at]) in others.split()]
        if places and not {role, f"{role}_1"} & {*found, *given}:
            found[role] = places
    for role, places in found.items():
        if role in CARD_ROLES:  # beside player_cards, player is a person
            places = [at for at in places if plain(names[at]).endswith("cards")] or places
        if role == JACKPOT_WAGER:  # beside a plainer name for the stake, it is the win or the meter
            places = [at for at in places if not is_just_jackpot(names[at])] or places
        if role == "time":
            places = [at for at in places if plain(names[at]) != "time"][:1] or places[:1]
        if role.endswith("payout"):
            if options.payouts is None:
                continue
            role = role.removesuffix("payout") + options.payouts
            if role in found or role in given:
                continue
        if len(places) > 1:
            raise InputError(
                f"{_listed([names[at] for at in places])} could each be {role}. Choose with --column {role}=NAME"
            )
        roles[role] = places[0]
    if "type" in roles:
        roles = _of_a_wallet(roles, names)
    elif roles.keys() & _OF_A_TRANSACTION:
        raise InputError("an amount is that of a transaction. Say which are bets and wins with --column type=NAME")
    _require(roles, names, [names[places[0]] for role, places in found.items() if role.endswith("payout")])
    return roles | _extras(names, roles, given | ({} if options.jackpot_stake else {"meter": "", "table": ""}))


def _of_a_wallet(roles: dict[str, int], names: list[str]) -> dict[str, int]:
    """A transaction has one amount, which an export may call a result."""
    results = {role: at for role, at in roles.items() if role.endswith(("net", "returned", "ante_bonus", "envy"))}
    roles = {role: at for role, at in roles.items() if role not in results}
    free = [at for at in range(len(names)) if at not in roles.values()]
    named = [at for at in free if is_amount(names[at])]
    sides = {_stem(names[at]): at for at in free if _stem(names[at]) in ("debit", "credit")} | roles
    if "amount" not in roles and {"debit", "credit"} <= sides.keys():
        return sides
    places = named or [results[role] for role in ("net", "returned") if role in results][:1]
    return {"amount": places[0]} | roles if len(places) == 1 else roles


def _extras(names: list[str], roles: dict[str, int], given: dict[str, str]) -> dict[str, int]:
    free = {_stem(names[at]): at for at in reversed(range(len(names))) if at not in roles.values()}
    if "player" not in roles or not plain(names[roles["player"]]).endswith("cards"):
        free.pop("player", None)  # it may be the kind of hand
    of_wallets = ("wager", "transaction_id") * ("type" in roles)
    wanted = EXTRAS | {role: MARKS[role] for role in ("currency", "status", "voided", *of_wallets)}
    found = {role: [free[name] for name in known.split() if name in free] for role, known in wanted.items()}
    return {role: places[0] for role, places in found.items() if places and role not in given | roles}


def _require(roles: dict[str, int], names: list[str], payouts: list[str]) -> None:
    def missing(what: str, role: str) -> InputError:
        other = ", or --column returned=NAME if it includes the stakes" * (role == "net")
        return InputError(
            f"no column gives {what}. Name it with --column {role}=NAME{other}. Its columns are {_listed(names)}"
        )

    for hand, cards in CARD_ROLES.items():
        absent = [card for card in cards if card not in roles]
        if hand not in roles and absent and (len(absent) < 3 or hand == "player" or "ante" in roles):
            raise missing(f"the {hand}'s cards", hand if len(absent) == 3 else absent[0])
    if "type" in roles:
        if "round_id" not in roles:
            raise missing("the round of each transaction", "round_id")
        if "amount" not in roles and not {"debit", "credit"} <= roles.keys():
            raise missing("each transaction's amount", "amount")
    elif not roles.keys() & WAGERS:
        raise missing("a stake", "ante")
    if "ante" in roles and not roles.keys() & {*DECISIONS, "play"}:
        raise missing("the decision or the Play bet", "decision")
    for bet in WAGERS:
        if bet not in roles and roles.keys() & {f"{bet}_net", f"{bet}_returned"}:
            raise missing(f"the stake on {bet}", bet)
    if not roles.keys() & {"net", "returned", "type"}:
        unpaid = [bet for bet in WAGERS if bet in roles and not roles.keys() & {f"{bet}_net", f"{bet}_returned"}]
        if payouts and (unpaid or any(is_known(name) and names.index(name) not in roles.values() for name in payouts)):
            raise InputError(
                f"{_listed(payouts)} may or may not include the stake. Say --payouts returned if so, "
                "or --payouts net if a loss is negative"
            )
        if unpaid:
            raise missing("the net win or the total returned", "net")


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:40]) + ", ..." * (len(names) > 40)
