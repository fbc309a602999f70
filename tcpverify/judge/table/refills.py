"""Play money that the game hands out when a wallet runs low. It is no payout, right or wrong."""

from collections.abc import Collection

_LOW = 5  # a low wallet holds at most a fifth of the first, and of what it is filled to
_FEW_STAKES = 10  # least ones, which are low whatever the first wallet was


def is_refill(shown: int, bank: int, changes: Collection[int], *, first: int, least: int) -> bool:
    """Whether a wallet of `bank`, which may lawfully move by any of `changes`, ran low and was filled to this much.

    It may be set to the `first` balance of all or to a round figure, or be given the first balance once more.
    """
    lowest = max(0, bank + min(changes))
    if shown - bank in changes or (lowest * _LOW > first and lowest > _FEW_STAKES * least):
        return False
    if shown - bank - first in changes:
        return True
    set_to = {shown - change for change in (0, *changes)}
    return any(figure >= _LOW * max(lowest, least) and (figure == first or _is_round(figure)) for figure in set_to)


def _is_round(figure: int) -> bool:
    digits = str(figure).rstrip("0")
    return len(digits) == 1 or digits == "25"
