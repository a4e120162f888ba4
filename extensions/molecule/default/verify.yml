---
- name: Verify
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Check that each planted fault is named once, at the right end
      ansible.builtin.command:
        argv:
          - "{{ ansible_playbook_python }}"
          - -m
          - ansible_collections.npuops.ascend.plugins.plugin_utils.simulator
          - score
          - "{{ molecule_ephemeral_directory }}/cluster"
          - "{{ ascend_output }}/latest-triage/report.json"
      changed_when: false
