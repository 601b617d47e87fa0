"""Read names from bylines in many languages, and choose the authors of the article."""
