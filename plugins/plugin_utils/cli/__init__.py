"""The npuops command. It holds no logic of its own."""
