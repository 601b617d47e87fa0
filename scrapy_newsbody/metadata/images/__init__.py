"""The article's own images."""
