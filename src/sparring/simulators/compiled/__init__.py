"""What the built-in games share: everything between the seams and an engine's one kernel."""
