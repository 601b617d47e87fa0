"""What a story is filed under, how it is summed up, where it lives and whom it is credited to."""
