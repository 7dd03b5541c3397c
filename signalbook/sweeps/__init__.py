"""From parameters and seeds to tables: look up what is stored, and compute the rest."""
