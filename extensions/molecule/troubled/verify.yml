---
- name: Verify
  hosts: localhost
  gather_facts: false
  vars:
    report: "{{ lookup('ansible.builtin.file', ascend_output ~ '/latest/report.json') | from_json }}"
    statuses: "{{ report.coverage | items2dict(key_name='device', value_name='status') }}"
  tasks:
    - name: Check that what was not seen is no pass, and that only the evidence was cleaned
      ansible.builtin.assert:
        that:
          - report.verdict == 'incomplete'
          - report.language == 'zh'
          - statuses['bmc-02'] == 'unreachable'
          - statuses['leaf-1'] == 'partial'
          - statuses.values() | select('eq', 'checked') | list | length == 4
          - query('ansible.builtin.fileglob', ascend_output ~ '/latest/diag_report_*.csv') | length == 1
          - lookup('ansible.builtin.pipe', 'ls ' ~ (ascend_output | quote) ~ '/bundles') == ''
