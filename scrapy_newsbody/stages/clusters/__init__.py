"""Stage 4, cluster pruning."""
