---
- name: Check the settings of the inspection
  npuops.ascend.inspect:
    validate_only: true
  run_once: true
  delegate_to: localhost
  register: _ascend_inspection
