"""Stage 4: find the headline, and the cluster of similar blocks that is the story."""
