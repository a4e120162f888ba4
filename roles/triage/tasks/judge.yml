---
- name: Judge what was just collected
  ansible.builtin.import_role:
    name: npuops.ascend.diagnose
    rolespec_validate: false
  vars:
    _ascend_playbook: triage
    _ascend_judged_bundle: "{{ _ascend_bundle }}"
