---
- name: Install the ToolBox
  ansible.builtin.import_playbook: npuops.ascend.toolbox
