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

    # Molecule's own pruning leaves links behind, and the simulator refuses a folder that is half gone.
    - name: Remove the cluster, the evidence and the reports
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop:
        - "{{ molecule_ephemeral_directory }}/cluster"
        - "{{ ascend_output }}"
