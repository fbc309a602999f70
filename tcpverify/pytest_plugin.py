"""pytest's options. Every run of any pytest loads this, so the rest waits until an audit is asked for."""

import pytest

_OLDEST = 7  # as in the `pytest` extra
_OPTIONS = {
    "config": ("FILE", "the settings to use in place of this folder's"),
    "engine": ("ENGINE", "a Python adapter or a URL"),
    "spec": ("NAME|FILE", "a built-in game or a spec file"),
    "profile": ("PROFILE", "quick, standard or full"),
    "only": ("AREA,...", "the areas to audit"),
    "accept": ("FILE", "the accepted findings"),
    "out": ("DIR", "where to write the report"),
}


# The annotations are in quotes since an older pytest lacks these names.
def pytest_addoption(parser: "pytest.Parser") -> None:
    group = parser.getgroup("tcpverify", "auditing a Three Card Poker engine")
    group.addoption("--tcpverify", action="store_true", help="audit the engine in the settings, as one test a check")
    for name, (metavar, meaning) in _OPTIONS.items():
        group.addoption(f"--tcpverify-{name}", metavar=metavar, help=f"{meaning}; implies --tcpverify")


def pytest_configure(config: "pytest.Config") -> None:
    flags = {name: value for name in _OPTIONS if (value := config.getoption(f"tcpverify_{name}")) is not None}
    if flags or config.getoption("tcpverify"):
        if int(pytest.__version__.partition(".")[0]) < _OLDEST:
            raise pytest.UsageError(
                f"An audit needs pytest {_OLDEST}.0 or later, and this is {pytest.__version__}. "
                "Upgrade pytest, or run `tcpverify audit`."
            )
        from tcpverify.pytest_checks import AuditPlugin

        config.pluginmanager.register(AuditPlugin(flags), "tcpverify-checks")
