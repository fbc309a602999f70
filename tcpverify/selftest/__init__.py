"""Tests the audit on planted faults and correct engines. No check knows of it."""
