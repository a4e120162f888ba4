---
# It has no condition, since a skipped task would register a result without `done`. After the last round it only repeats that one's.
- name: Decide what comes next
  npuops.ascend.acceptance_round:
    folder: "{{ _ascend_acceptance.folder }}"
    owner: "{{ _ascend_acceptance.owner }}"
    profile: "{{ ascend_profile }}"
  run_once: true
  delegate_to: localhost
  register: _ascend_round
