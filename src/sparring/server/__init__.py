"""The service and its pages. A game's rules stay here; a browser only draws and sends keys."""
