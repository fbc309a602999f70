"""Talking to an engine under test."""
