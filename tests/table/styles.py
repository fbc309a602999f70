"""The reference table, or a subclass of it, as each of the three kinds of table."""

from types import SimpleNamespace

from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.betting import Betting
from tcpverify.judge.table.model import TableModel
from tcpverify.oracle.settle import Game
from tcpverify.reference.table import Chip, Refused, TableEngine, require
from tcpverify.sources.table.chipless_player import player_at
from tests.memory import BRIEF, audited, in_memory, offering


class WithTheDeal:
    """Holds the chips back, and offers them all with the deal."""

    table_bets, held = "with_deal", ()

    def chip(self, seat, wager, amount):
        self.held += (Chip(seat, wager, amount),)

    def deal(self):
        held, self.held = self.layout(list(self.held)), ()
        self.deal_on([Chip(n, *bet) for n, seat in enumerate(held) for bet in seat.bets.items() if bet[1]])

    def deal_on(self, chips):
        require(self.phase != "deciding" and all(self.is_amount(chip.amount) for chip in chips), "no such bet")
        self.check_chips(chips)
        self.check_deal(chips)
        self.place(chips)
        self.start_round()


class NoChips:
    def __init__(self, engine):
        self.engine, self.table, self.round = engine, None, 0

    def open_session(self, balance):
        self.table = self.engine.open_table(balance)
        return balance

    def deal(self, bets):
        self.table.deal_on([Chip(0, wager, stake) for wager, stake in bets.items() if stake])
        self.round += 1
        return self.reply() | {"round": self.round, "player": self.table.seats[0].cards}

    def decide(self, number, decision):
        require(number == self.round, "not this round")
        getattr(self.table, decision)(0)
        return self.reply()

    def stack(self, hands, dealer):
        self.table.stack(hands, dealer)

    def reply(self):
        view = self.table.view()
        return {key: view.get(key) for key in ("balance", "dealer", "meter")} | {
            "result": view["seats"][0].get("result")
        }


def adapter(spec, table, style):
    if style != "chips":
        table = type("Table", (WithTheDeal, table), {})
    engine = type("Engine", (TableEngine,), {"table_class": table})(spec)
    if style == "with the deal":
        engine.table_actions = [each for each in engine.table_actions if each not in spec.table.controls]
        engine.table_actions += [each for each in ("chip", "deal") if each not in engine.table_actions]
    shown = offering(engine, "open_table")
    if style != "no chips":
        return shown
    game = NoChips(engine)
    actions = ["deal", "play", "fold", *["stack"] * ("stack" in engine.table_actions)]
    names = ("open_session", "deal", "decide", *actions[3:])
    functions = {name: getattr(game, name) for name in names}
    return SimpleNamespace(
        wagers=engine.wagers, stakes=engine.stakes, refusals=(Refused,), table_actions=actions, **functions
    )


def audit(spec, table, style="chips", rounds=60):
    profile = BRIEF._replace(table_rounds=rounds)
    return audited(lambda: adapter(spec, table, style), "table", spec=spec, profile=profile)


def seated(spec, *classes, style="chips"):
    """A player at a table with all these habits, for sessions outside an audit."""
    engine = in_memory(lambda: adapter(spec, type("Table", classes, {}), style)).start()
    model = TableModel(spec, Betting.allowed(spec, engine.hello), engine.hello.table, Game.of(spec))
    return player_at(Supervisor(engine), model)


def statuses(result):
    return {check.id: check.status for check in result.checks if check.id.startswith("table.")}
