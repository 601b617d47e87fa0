"""What a page says about its article: title, dates, authors, language and images."""
