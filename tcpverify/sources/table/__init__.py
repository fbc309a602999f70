"""Play at the live table: set sessions, runs of rounds and a state machine."""
