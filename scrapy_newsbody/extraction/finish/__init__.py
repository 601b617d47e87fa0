"""What holds for every body, whichever refiner chose it."""
