"""One module a command: each has the sources observe, and hands their evidence to the judge."""
