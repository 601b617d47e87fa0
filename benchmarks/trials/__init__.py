"""Labelled pages made harder by construction: real templates with a changed story."""
