---
- name: Triage, as a role in a play of one's own
  hosts: npu_hosts:bmcs:switches
  gather_facts: false
  roles:
    - npuops.ascend.triage
