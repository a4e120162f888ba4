---
- name: Start the simulated cluster
  ansible.builtin.import_playbook: ../shared/create.yml

- name: Prepare
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Write a stand-in package for each architecture, newer than any simulated ToolBox
      ansible.builtin.command:
        argv:
          - "{{ ansible_playbook_python }}"
          - -m
          - ansible_collections.npuops.ascend.plugins.plugin_utils.simulator.installer
          - "{{ ascend_toolbox_package }}"
          - 26.1.0
      changed_when: true
