"""A certification suite for Three Card Poker. Only the names here are public."""

TYPE_CHECKING = False  # `typing` is slow to import, and until this has loaded no signal is handled

__version__ = "1.0.0"
__all__ = ["InputError", "Result", "__version__", "audit"]

if TYPE_CHECKING:
    from tcpverify.api import InputError, Result, audit
else:

    def __getattr__(name: str) -> object:
        """Loads the API on first use, since every command and every run of pytest imports this package."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from tcpverify import api

        return getattr(api, name)
