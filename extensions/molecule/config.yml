---
# What the scenarios share. They need no network: the cluster is simulated on loopback.
prerun: false
ansible:
  cfg:
    defaults:
      collections_path: ${MOLECULE_PROJECT_DIRECTORY}/playbooks/collections
      forks: 10
      host_key_checking: true
    ssh_connection:
      ssh_args: -F /dev/null
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_EPHEMERAL_DIRECTORY}/cluster/inventory.yml
        - --extra-vars=@${MOLECULE_SCENARIO_DIRECTORY}/vars/settings.yml
  playbooks:
    create: ../shared/create.yml
    destroy: ../shared/destroy.yml
scenario:
  test_sequence: [destroy, create, converge, verify, destroy]
