"""What every jitted kernel is built from: compilation, vectors, random numbers and chunks."""
