"""The files that a vendor's adapter is built on."""
