---
galaxy_info:
  author: The npuops.ascend developers
  description: Publish the summary of a run, then fail if its verdict calls for it (private)
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
