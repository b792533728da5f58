"""What the long commands share: workers, games between bots, progress and resuming."""
