---
# One host has no ToolBox. The other has an older one, and the CANN layout of before 8.5.0.
simulator_arguments: [--acceptance, --hosts=2, --faults=none, "--setup=node-01:toolbox=", "--setup=node-02:cann=8.1.RC1"]
ascend_output: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/output"
ascend_toolbox_package: "{{ ascend_output }}/packages"
ascend_allow: [eula]
ascend_fail_on: [faulty, incomplete]
