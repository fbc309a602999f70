"""The error for input that cannot be used."""


class InputError(Exception):
    """Bad usage, a missing program or an unreadable file: exit code 2.

    The message is complete as it stands: it names the cause and, where there is one, the fix.
    """
