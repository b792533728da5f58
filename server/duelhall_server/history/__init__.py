"""Finding finished matches, and writing them out."""
