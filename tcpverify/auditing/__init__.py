"""Plans an audit, runs it and reaches the verdict."""
