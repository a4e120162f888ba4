"""What runs on a host to find its Ascend software and install the ToolBox. It needs only Python 3.7."""
