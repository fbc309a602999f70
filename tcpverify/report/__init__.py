"""Draws a result for the terminal, a browser and CI."""
