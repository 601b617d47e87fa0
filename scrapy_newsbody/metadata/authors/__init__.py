"""The authors' names."""
