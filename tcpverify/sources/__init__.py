"""All I/O with an engine or an exported file. A source observes, and leaves the judging to `judge`."""
