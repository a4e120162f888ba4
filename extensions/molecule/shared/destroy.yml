---
- name: Stop the simulated cluster
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop the simulator
      ansible.builtin.command:
        argv:
          - "{{ ansible_playbook_python }}"
          - -m
          - ansible_collections.npuops.ascend.plugins.plugin_utils.simulator
          - stop
          - "{{ molecule_ephemeral_directory }}/cluster"
      changed_when: true

    - name: Remove the evidence and reports
      ansible.builtin.file:
        path: "{{ ascend_output }}"
        state: absent
