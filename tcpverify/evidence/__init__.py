"""What was asked and answered, in columns: asked once, read by many checks."""
