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
