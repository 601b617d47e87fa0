"""The default refiner: a small neural network, and the features that it reads."""
