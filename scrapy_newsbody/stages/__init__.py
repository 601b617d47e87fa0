"""The four pruning stages, in order: preprocess, heuristic, rules and clusters."""
