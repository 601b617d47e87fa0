"""Find bodies that are near duplicates of each other."""
