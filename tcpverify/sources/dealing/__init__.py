"""Decks and rounds that the engine deals for itself, through `shuffle` and `rounds`."""
