"""What each notebook in solutions/ asks, its right answers, and the mistakes we recognise."""
