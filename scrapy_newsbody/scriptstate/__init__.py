"""Read a story that a page does not show, but holds for a script or a search engine."""
