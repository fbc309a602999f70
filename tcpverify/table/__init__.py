"""Plays at an engine's live table, against a model of the rules."""
