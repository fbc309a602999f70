"""What the user says about a log, where its files leave room for doubt."""

from dataclasses import dataclass, fields, replace

from tcpverify.game.spec import Spec


@dataclass(frozen=True, kw_only=True)
class LogOptions:
    columns: tuple[tuple[str, str], ...] = ()  # (role, the column's name); a later pair overrides an earlier
    by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()  # each as typed: COLUMN=VALUE or COLUMN!=VALUE
    void: tuple[str, ...] = ()  # likewise
    negate: tuple[str, ...] = ()  # columns
    id_within: tuple[str, ...] = ()  # columns
    numbering: str | None = None  # one of spellings.NUMBERINGS
    amounts: str | None = None  # "minor" or "major"
    decimal: str | None = None  # "point" or "comma"
    places: int | None = None  # decimal places, in place of each currency's own
    payouts: str | None = None  # "net" or "returned"
    dates: str | None = None  # "dmy" or "mdy"
    as_read: bool = False  # judge the log even if another reading would explain its faults
    jackpot_stake: int = 0  # from the spec, and no flag. With none, a log's words for a progressive mean nothing

    def for_game(self, spec: Spec) -> "LogOptions":
        return replace(self, jackpot_stake=spec.jackpot.stake or 0)

    def flags(self) -> list[str]:
        """Returns the words that give these options on the command line."""
        words = [word for pair in self.columns for word in ("--column", "=".join(pair))]
        for field in fields(self)[1:-1]:
            flag, value = "--" + field.name.replace("_", "-"), getattr(self, field.name)
            if isinstance(value, tuple):
                words += [word for each in value for word in (flag, each)]
            elif value is not field.default:
                words += [flag] if value is True else [flag, str(value)]
        return words
