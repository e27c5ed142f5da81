"""Training: recipes, features, the corpus mix and the Trainer."""
