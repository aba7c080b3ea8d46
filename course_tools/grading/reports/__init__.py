"""The pages and uploads that are drawn from the stored grades."""
