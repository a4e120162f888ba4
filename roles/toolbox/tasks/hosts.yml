---
# A host that fails must not keep the summary from being shown. The last task fails in its place.
- name: Check the software and install the ToolBox
  npuops.ascend.toolbox_host:
    run: "{{ _ascend_toolbox.run }}"
  ignore_unreachable: true
  ignore_errors: true
  register: _ascend_toolbox_host
