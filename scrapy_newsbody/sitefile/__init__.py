"""Read the file of sites: plain lines, a table or OPML."""
