"""The planted faults, one module an area. Empty, so that a planted engine imports only its own module."""
