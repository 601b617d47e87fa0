"""Measures of accuracy, speed and memory."""
