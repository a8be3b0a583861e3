"""What every family of problems is made of."""
