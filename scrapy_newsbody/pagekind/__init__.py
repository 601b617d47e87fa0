"""Decide whether a page is an article, a listing, a notice, a shell or a paywall."""
