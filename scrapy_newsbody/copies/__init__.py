"""Find stories that are copies of each other.

`fingerprint` gives hashes by which a store finds likely copies, and `comparison` then confirms or
rejects each of them word by word.
"""
