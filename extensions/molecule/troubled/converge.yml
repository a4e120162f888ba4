---
- name: Collect
  ansible.builtin.import_playbook: npuops.ascend.collect

- name: Diagnose
  ansible.builtin.import_playbook: npuops.ascend.diagnose

- name: Clean
  ansible.builtin.import_playbook: npuops.ascend.clean
