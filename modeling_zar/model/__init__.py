"""What travels to the Hub. Flat, and free of imports from the rest of the package."""
