---
argument_specs:
  main:
    short_description: Check the software that ascend-dmi needs and install the ToolBox
    description:
      - Checks the driver, firmware, CANN toolkit, ops package and ToolBox on those hosts of the play that are in C(npu_hosts).
      - Given a package, it installs or upgrades the ToolBox. It never downgrades it.
      - It sets C(ascend_toolbox_result), which holds the C(verdict) and the hosts that are C(ready).
    options:
      ascend_toolbox_package:
        description: The ToolBox's C(.run) files on the controller, or their folder, as a list or separated by commas. Without it, nothing is changed.
        type: raw
        default: []
      ascend_toolbox_sha256:
        description: The SHA-256 checksums that the packages must have, one for each architecture.
        type: raw
        default: []
      ascend_allow:
        description: What you consent to. Installing needs C(eula), which accepts Huawei's licence.
        type: raw
        default: []
      ascend_install_path:
        description: The folder on the host that holds the driver, CANN and the ToolBox.
        type: str
        default: /usr/local/Ascend
      ascend_tool_path:
        description: Folders on the host in which to look for tools first, as a list or separated by colons.
        type: raw
        default: []
      ascend_command_timeout:
        description: The time limit for one query. The installer has 15 minutes.
        type: raw
        default: 30s
      ascend_language:
        description: The language of the summary, C(en) or C(zh).
        type: str
        default: en
      ascend_fail_on:
        description: Verdicts that fail the play after the summary, such as C(faulty,incomplete).
        type: raw
        default: []
