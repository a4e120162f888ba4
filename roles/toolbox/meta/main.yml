---
galaxy_info:
  author: The npuops.ascend developers
  description: Check the software that ascend-dmi needs and install the ToolBox
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
