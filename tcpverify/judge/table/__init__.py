"""The model of a live table, against which its controls, limits and timing are judged."""
