---
galaxy_info:
  author: The npuops.ascend developers
  description: Read NPU hosts, BMCs and switches into a bundle of evidence
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
