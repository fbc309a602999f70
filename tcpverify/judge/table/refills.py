"""Play money that the game hands out when a wallet runs low. It is no payout, right or wrong."""

from collections.abc import Collection

_SMALLEST = 100  # least stakes


def is_refill(shown: int, bank: int, changes: Collection[int], *, first: int, least: int) -> bool:
    """Whether a wallet of `bank`, which may lawfully move by any of `changes`, was filled again to show this much.

    It may be set to the `first` balance of all or to a round figure, or be given the first balance once more.
    """
    if shown - bank in changes:
        return False
    low = 2 * (bank + max(changes))
    set_to = {shown - change for change in (0, *changes)}
    if first > low and (first in set_to or shown - bank - first in changes):
        return True
    return any(figure > low and figure >= _SMALLEST * least and _is_round(figure) for figure in set_to)


def _is_round(figure: int) -> bool:
    return str(figure).rstrip("0") in ("1", "2", "25", "5")
