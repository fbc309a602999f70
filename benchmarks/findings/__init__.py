"""Measures whether findings are true, on engines with random departures from the rules."""
