"""The body as plain text, Markdown and HTML."""
