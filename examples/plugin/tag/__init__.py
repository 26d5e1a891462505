"""A game and a method for Sparring. docs/research.md walks through them."""
