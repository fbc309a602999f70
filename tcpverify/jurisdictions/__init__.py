"""What regulators and standards ask for: one TOML file each, and the groups of checks that the files name."""
