"""Reading the files that a vendor exports."""
