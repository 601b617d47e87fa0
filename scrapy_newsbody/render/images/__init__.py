"""Which of a page's images belong with the body, where they are, and what is said of them."""
