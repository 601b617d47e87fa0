"""The trained refiner."""
