"""What inputs look like, and how well they fit given traits. Nothing here imports Django."""
