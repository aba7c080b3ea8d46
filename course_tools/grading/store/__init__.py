"""The stored grades of a class, and what a run may change among them."""
