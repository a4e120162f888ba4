---
# A host that cannot be asked, even for a mistake in its variables, costs only its own results.
- name: Ask the host
  npuops.ascend.acceptance_host:
    folder: "{{ _ascend_acceptance.folder }}"
    owner: "{{ _ascend_acceptance.owner }}"
  ignore_unreachable: true
  ignore_errors: true
  register: _ascend_asked
  when: not _ascend_round.done

- name: End the round
  ansible.builtin.import_tasks: decide.yml
