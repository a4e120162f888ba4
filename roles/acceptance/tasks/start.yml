---
- name: Check the settings of the report
  ansible.builtin.import_role:
    name: npuops.ascend.diagnose
    tasks_from: preflight
  vars:
    _ascend_playbook: acceptance

- name: Check the settings and open the run
  npuops.ascend.acceptance_start:
    host_group: "{{ _ascend_host_group | default('npu_hosts') }}"
    output: "{{ _ascend_bundle_output | default('') }}"
  run_once: true
  delegate_to: localhost
  register: _ascend_acceptance
