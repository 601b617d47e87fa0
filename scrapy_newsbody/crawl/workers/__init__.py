"""Extraction in other processes."""
