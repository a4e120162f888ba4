"""Documentation that the acceptance actions share."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
notes:
  - This is one step of the role C(npuops.ascend.acceptance), whose variables it reads. Use the role or the playbook.
  - In check mode hosts are only read, and nothing is written under C(ascend_output).
"""

    RUN = r"""
options:
  folder:
    description: The value RV(npuops.ascend.acceptance_start#module:folder) that opened this run.
    type: str
    required: true
  owner:
    description: The value RV(npuops.ascend.acceptance_start#module:owner) that came with it.
    type: str
    required: true
"""
