"""Slow, plain versions of everything compiled. They share no code with the engine."""
