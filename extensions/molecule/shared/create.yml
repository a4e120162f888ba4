---
- name: Start the simulated cluster
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the simulator
      ansible.builtin.command:
        argv: "{{ [ansible_playbook_python, '-m', simulator, 'start', cluster] + simulator_arguments }}"
      vars:
        simulator: ansible_collections.npuops.ascend.plugins.plugin_utils.simulator
        cluster: "{{ molecule_ephemeral_directory }}/cluster"
      changed_when: true
