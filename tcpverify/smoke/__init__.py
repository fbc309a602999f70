"""A first look at an engine, which tells a broken adapter from a wrong game."""
