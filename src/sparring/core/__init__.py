"""The words every layer shares (round, setup, goal, description), the seams between layers, and plumbing."""
