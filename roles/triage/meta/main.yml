---
galaxy_info:
  author: The npuops.ascend developers
  description: Collect from hosts, BMCs and switches, then name the faults
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
