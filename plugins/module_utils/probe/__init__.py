"""The program that runs on NPU hosts. It needs only the standard library of Python 3.7."""
