"""pytest's options. Every run of pytest loads this, so the rest waits until an audit is asked for."""

import pytest

_OPTIONS = {
    "engine": ("ENGINE", "a Python adapter or a URL"),
    "spec": ("NAME|FILE", "a built-in game or a spec file"),
    "profile": ("PROFILE", "quick, standard or full"),
    "only": ("AREA,...", "the areas to audit"),
    "out": ("DIR", "where to write the report"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tcpverify", "auditing a Three Card Poker engine")
    group.addoption("--tcpverify", action="store_true", help="audit the engine in the settings, as one test a check")
    for name, (metavar, meaning) in _OPTIONS.items():
        group.addoption(f"--tcpverify-{name}", metavar=metavar, help=f"{meaning}; implies --tcpverify")


def pytest_configure(config: pytest.Config) -> None:
    flags = {name: value for name in _OPTIONS if (value := config.getoption(f"tcpverify_{name}")) is not None}
    if flags or config.getoption("tcpverify"):
        from tcpverify.pytest_checks import AuditPlugin

        config.pluginmanager.register(AuditPlugin(flags), "tcpverify-checks")
