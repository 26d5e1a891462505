"""What a player's face shows: its `signals`, their report, and the model that reads them."""
