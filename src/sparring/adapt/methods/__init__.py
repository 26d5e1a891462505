"""Ways of adapting, each behind `core.method.Method`. The papers' own are in `sparring.papers.methods`."""
