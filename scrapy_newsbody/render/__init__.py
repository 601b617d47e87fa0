"""Write the body as plain text, Markdown and HTML."""
