---
# To save time, create also prepares and converge also verifies.
ansible:
  playbooks:
    create: create.yml
scenario:
  name: toolbox
  test_sequence: [create, converge, idempotence, destroy]
