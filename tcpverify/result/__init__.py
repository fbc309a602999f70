"""The result: the one record from which every output is drawn."""
