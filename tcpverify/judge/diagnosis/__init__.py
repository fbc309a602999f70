"""From mismatches to their causes."""
