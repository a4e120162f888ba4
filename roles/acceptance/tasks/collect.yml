---
- name: Read the devices into the run
  ansible.builtin.import_role:
    name: npuops.ascend.collect
    rolespec_validate: false
  vars:
    _ascend_run_folder: "{{ _ascend_acceptance.folder }}"
    ascend_log_timeout: 0
