"""A certification suite for Three Card Poker."""

__version__ = "1.0.0"
