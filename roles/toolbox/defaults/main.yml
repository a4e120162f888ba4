---
ascend_language: en
ascend_fail_on: []

# These may differ between groups and hosts.
ascend_toolbox_package: []
ascend_toolbox_sha256: []
ascend_allow: []
ascend_install_path: /usr/local/Ascend
ascend_tool_path: []
ascend_command_timeout: 30s
