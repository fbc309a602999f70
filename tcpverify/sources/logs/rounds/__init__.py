"""Round logs: from the files as exported to rows of exact numbers."""
