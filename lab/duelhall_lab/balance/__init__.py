"""What self-play says of a card pool."""
