---
- name: Check the settings of the inspection
  npuops.ascend.inspect:
    validate_only: true
  run_once: true
  delegate_to: localhost
  register: _ascend_inspection

# At the end of a role, Ansible would work out the variables of every device once more.
- name: End the play
  ansible.builtin.meta: end_batch
  when: _ascend_ends_play is defined
