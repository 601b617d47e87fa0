"""Find the article's own images, and leave out those of the site and of other stories."""
