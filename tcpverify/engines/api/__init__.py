"""A game server's own JSON API, driven from a description as a table with no chips."""
