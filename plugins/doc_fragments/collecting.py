"""Documentation that the collection actions share."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
notes:
  - This is one step of the role C(npuops.ascend.collect), whose variables it reads. Use the role or the playbook.
  - Unless a deep step is asked for, it changes nothing on any device.
  - In check mode it contacts no device and writes nothing.
"""

    RUN = r"""
options:
  run:
    description: The value RV(npuops.ascend.collect_start#module:run) that started this run.
    type: path
    required: true
"""
