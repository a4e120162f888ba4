---
galaxy_info:
  author: The npuops.ascend developers
  description: Judge collected or saved evidence and write a report
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
