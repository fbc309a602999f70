"""Play money that the game hands out when a wallet runs low. It is no payout, right or wrong."""

from collections.abc import Collection

_LOW = 5  # a low wallet holds at most a fifth of the first, and of what it is filled to
_FEW_STAKES = 10  # least ones, which are low whatever the first wallet was


def is_refill(shown: int, bank: int, changes: Collection[int], *, first: int, least: int) -> bool:
    """Whether a wallet of `bank`, which may lawfully move by any of `changes`, ran low and was filled to this much.

    It may be given, or be set to, the `first` balance of all or a round figure.
    """
    lowest = max(0, bank + min(changes))
    if shown - bank in changes or (lowest * _LOW > first and lowest > _FEW_STAKES * least):
        return False
    figures = {shown - change - kept for change in (0, *changes) for kept in (0, bank)}
    return any(each >= _LOW * max(lowest, least) and (each == first or _is_round(each)) for each in figures)


def _is_round(figure: int) -> bool:
    digits = str(figure).rstrip("0")
    return len(digits) == 1 or digits == "25"
