---
# No fault, but one device is off and one account has too few rights. Everything goes through a jump host.
simulator_arguments: [--hosts=2, --switches=2, "--generations=a3,310p", --off=bmc-02, "--quirk=leaf-1:low_rights", --jump-host]
ascend_output: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/output"
ascend_counter_interval: 1
ascend_language: zh
ascend_max_age: 10m
