"""Read dates in any language and calendar, and choose those of the article."""
