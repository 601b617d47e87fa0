"""One parsed page: its source, its tree as arrays, its blocks, and what it declares."""
