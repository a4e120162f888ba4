---
- name: Collect from BMCs and switches
  npuops.ascend.collect_cli:
    run: "{{ _ascend_run.run }}"
  run_once: true
  delegate_to: localhost

- name: Close the bundle
  npuops.ascend.collect_finish:
    run: "{{ _ascend_run.run }}"
  run_once: true
  delegate_to: localhost

# At the end of a role, Ansible would work out the variables of every device once more.
- name: End the play
  ansible.builtin.meta: end_batch
  when: _ascend_ends_play is defined
