"""Turn the formats in which frameworks send their state into plain objects and arrays."""
