"""The reference engine: plain, scalar, and independent of the oracle."""
