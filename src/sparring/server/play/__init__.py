"""A built-in game in the browser. Its rules stay here; the page only draws and sends keys."""
