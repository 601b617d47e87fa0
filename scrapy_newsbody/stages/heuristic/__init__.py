"""Stage 2, heuristic pruning."""
