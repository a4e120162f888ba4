---
simulator_arguments: [--hosts=2, --switches=2, "--faults=weak_tx_switch,hbm_ecc"]
ascend_output: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/output"
ascend_counter_interval: 1
