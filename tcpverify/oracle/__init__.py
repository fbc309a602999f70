"""The oracle: tables over all hands, deal counts, best play and returns. No I/O."""
