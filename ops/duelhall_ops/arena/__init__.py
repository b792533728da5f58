"""A tournament between the files in a folder, on a server of its own."""
