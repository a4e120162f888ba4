"""Why a job died: events from its logs, the ranks that waited for each other, and the first cause."""
