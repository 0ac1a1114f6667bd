"""From a point in floats to an exact one that the checker has examined."""
