---
galaxy_info:
  author: The npuops.ascend developers
  description: Test every chip with ascend-dmi and judge the results
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
