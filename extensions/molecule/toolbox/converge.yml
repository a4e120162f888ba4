---
- name: Install the ToolBox
  ansible.builtin.import_playbook: npuops.ascend.toolbox

- name: Verify
  hosts: npu_hosts
  gather_facts: false
  tasks:
    - name: Check that the new ascend-dmi runs, and that no package is left
      ansible.builtin.raw: >-
        . {{ ascend_install_path | quote }}/toolbox/set_env.sh && ascend-dmi -v
        && find {{ ascend_install_path | quote }} "$HOME" -name '*.run'
      register: _ascend_seen
      changed_when: false
      failed_when: "_ascend_seen.rc != 0 or _ascend_seen.stdout_lines != ['ascend-dmi version: 26.1.0']"
