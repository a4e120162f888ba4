---
scenario:
  name: toolbox
  test_sequence: [create, prepare, converge, idempotence, verify, destroy]
