"""The one judge. It is pure: from evidence to checks, findings and a verdict, with no I/O."""
