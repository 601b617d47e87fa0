"""Train the learned refiner. Run ``python -m training CORPUS``."""
