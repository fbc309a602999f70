"""Each format of a round log, as named columns of cells."""
