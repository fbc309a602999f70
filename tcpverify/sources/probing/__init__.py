"""Cases that the audit chooses: enumerations, properties and sweeps."""
