"""Shuffle tests as accumulators, and the rule that decides on them. No I/O."""
