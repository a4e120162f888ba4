---
- name: Remove the bundles
  npuops.ascend.clean:
    output: "{{ ascend_output }}"
    language: "{{ ascend_language }}"
  run_once: true
  delegate_to: localhost
