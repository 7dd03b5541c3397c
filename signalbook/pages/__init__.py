"""What chapters are written with, and how they become a site."""
