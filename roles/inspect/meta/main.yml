---
galaxy_info:
  author: The npuops.ascend developers
  description: Check the fleet against a profile and tell what has changed
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
