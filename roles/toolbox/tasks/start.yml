---
- name: Check the settings and the packages
  npuops.ascend.toolbox_start:
  run_once: true
  delegate_to: localhost
  register: _ascend_toolbox
