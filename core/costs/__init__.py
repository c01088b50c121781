"""What errors cost (Juang): making costs, totalling them, and deciding by them."""
