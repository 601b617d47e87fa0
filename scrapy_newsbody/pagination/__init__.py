"""The next page of a story that is split over several."""
