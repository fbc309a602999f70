"""The currency of each row, from its own column or from the signs on its amounts."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from tcpverify.evidence.logs import Currency
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.amounts import BLANKS, AmountReader, sign_of
from tcpverify.sources.logs.rounds.cells import REFUSED, CellReader, Cells, Unreadable

MOST_CURRENCIES = 200
LONGEST_CODE = 20

# A bare $, ¥ or kr stands for several currencies, and so is kept as it is.
_CODE_OF = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD", "R$": "BRL", "ZŁ": "PLN", "KČ": "CZK"}
_NOT_IN_ISO_4217 = dict.fromkeys(("BTC", "XBT", "BCH", "LTC", "ETH", "DOGE"), 8)
_UNSIGNED = -1


class Currencies:
    def __init__(self, amounts: AmountReader, places: int | None) -> None:
        self.met: list[Currency] = []
        self.places: list[int] = []  # with which each one's amounts are read
        self._as_written, self._given = amounts.as_written, places
        self._names = CellReader(self._place)
        self._signs = CellReader(lambda text: self._place(sign) if (sign := sign_of(text)) else _UNSIGNED)
        # An amount with no sign is in the log's one currency, if it has only one.
        codes = {_code(sign) for sign in amounts.signs}
        self._usual = codes.pop() if len(codes) == 1 else ""

    def of_rows(self, named: Cells | None, amounts: Sequence[Cells]) -> Array | int:
        """Returns each row's place in `met`, or REFUSED if it has no one currency; a number if all have the same."""
        if named is not None:
            places = self._names.of_distinct(named)
            return int(places[0]) if len(places) == 1 and places[0] != REFUSED else self._names(named)
        found = {int(sign) for cells in amounts for sign in np.unique(self._signs.of_distinct(cells))} - {_UNSIGNED}
        if not found or (self._usual and found == {self._place(self._usual)}):
            return self._place(self._usual)
        signs = np.stack([self._signs(cells) for cells in amounts])
        place = signs.max(axis=0)
        place[((signs != place) & (signs != _UNSIGNED)).any(axis=0)] = REFUSED
        return np.where(place == _UNSIGNED, self._place(self._usual), place) if (place == _UNSIGNED).any() else place

    def _place(self, name: str) -> int:
        code = "" if name.lower() in BLANKS else _code(name)
        for place, currency in enumerate(self.met):
            if currency.code == code:
                return place
        if len(code) > LONGEST_CODE or len(self.met) >= MOST_CURRENCIES:
            raise Unreadable("is not a currency")
        places = _places(code) if self._given is None else self._given
        self.places.append(places)
        self.met.append(Currency(code, None if self._as_written and places and self._given is None else places))
        return len(self.met) - 1


def _code(name: str) -> str:
    code = unicodedata.normalize("NFKC", name).upper().rstrip(".")
    return _CODE_OF.get(code, code)


def _places(code: str) -> int:
    if len(code) != 3:
        return _NOT_IN_ISO_4217.get(code, 2)
    import iso4217  # it parses its table on import

    places = getattr(iso4217.Currency.__members__.get(code.lower()), "exponent", None)
    return _NOT_IN_ISO_4217.get(code, 2) if places is None else int(places)
