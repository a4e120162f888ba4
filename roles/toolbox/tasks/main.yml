---
- name: Open the run
  ansible.builtin.import_tasks: start.yml

- name: Attend to the hosts
  ansible.builtin.import_tasks: hosts.yml
  when: "'npu_hosts' in group_names"

- name: Close the run
  ansible.builtin.import_tasks: finish.yml
