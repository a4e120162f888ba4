"""The server process. Only this package needs asyncssh."""
