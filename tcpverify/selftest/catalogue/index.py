"""The whole catalogue, in the order of the matrix."""

from tcpverify.selftest.catalogue import (
    correct,
    correct_tables,
    every_deal,
    files,
    logs,
    money,
    payouts,
    ranking,
    rounds,
    searched,
    shuffle,
    side_bets,
    specs,
    table,
)

ENTRIES = (
    *specs.shelf.entries,
    *ranking.shelf.entries,
    *payouts.shelf.entries,
    *money.shelf.entries,
    *side_bets.shelf.entries,
    *every_deal.shelf.entries,
    *shuffle.shelf.entries,
    *rounds.shelf.entries,
    *table.shelf.entries,
    *searched.by_a_law.entries,
    *searched.by_the_machine.entries,
    *files.shelf.entries,
    *logs.ENTRIES,
    *correct.shelf.entries,
    *correct_tables.shelf.entries,
)
