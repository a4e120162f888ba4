"""What each kind of device prints. Pure functions of the model and the clock."""
