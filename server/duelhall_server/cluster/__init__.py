"""Several servers as one service. A lone server is the same thing with no peers."""
