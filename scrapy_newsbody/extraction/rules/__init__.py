"""Stage 3, rule pruning."""
