"""What was observed, as types that the sources fill and the judge reads."""
