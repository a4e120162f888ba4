"""Documentation that the ToolBox actions share."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
notes:
  - This is one step of the role C(npuops.ascend.toolbox), whose variables it reads. Use the role or the playbook.
  - In check mode the hosts are read, and nothing is copied to them or changed.
"""

    RUN = r"""
options:
  run:
    description: The value RV(npuops.ascend.toolbox_start#module:run) that started this run.
    type: path
    required: true
"""
