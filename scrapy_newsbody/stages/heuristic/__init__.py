"""Stage 2: remove scripts, menus and hidden text, and group the rest into blocks."""
