---
# Ansible has no loop over tasks but recursion, whose depth is limited. Each level therefore takes a larger batch.
- name: Run a batch of rounds
  ansible.builtin.include_tasks: round.yml
  loop: "{{ range(_ascend_round.batch | int) | list }}"
  loop_control:
    loop_var: _ascend_turn

- name: Go on until every host is done
  ansible.builtin.include_tasks: rounds.yml
  when: not _ascend_round.done
