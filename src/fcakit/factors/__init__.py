"""How concepts cover the crosses: disjointness and Boolean factorisation."""
