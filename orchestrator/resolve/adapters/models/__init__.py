"""Model providers, spoken to over httpx."""
