"""What every step may use."""
