---
scenario:
  name: troubled
