---
galaxy_info:
  author: The npuops.ascend developers
  description: Remove collected evidence and keep the reports
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
