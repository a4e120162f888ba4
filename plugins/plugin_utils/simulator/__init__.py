"""A simulated Ascend cluster: `cluster` is the model, `launch` serves it over SSH, `scoring` marks a report."""
