"""Tries to name cards before looking at them, by the models in `generators`."""
