---
# What reports say, other than findings and advice, which sit beside the rules.

verdicts:
  healthy: {en: "HEALTHY: no fault found.", zh: "正常：未发现故障。"}
  faulty: {en: "FAULTY. Root causes: {count}.", zh: "有故障：共 {count} 个根因。"}
  incomplete:
    en: "INCOMPLETE: no fault found, but evidence is missing."
    zh: "不完整：未发现故障，但证据不全。"

summary:
  simulated:
    en: "SIMULATED CLUSTER: these devices are stand-ins on this machine, and their faults were planted."
    zh: "模拟集群：以下设备均为本机模拟，故障为人为注入。"
  answer_key:
    en: "Answer key: {found} of {planted} planted faults named once, at the right end. False root causes: {false_roots}."
    zh: "对照答案：注入的 {planted} 个故障中，{found} 个被准确定位；误报根因 {false_roots} 个。"
  checked: {en: "{checked} of {total} devices checked.", zh: "已检查 {checked}/{total} 台设备。"}
  age: {en: "Oldest evidence: {age}.", zh: "最早的证据采集于 {age}。"}
  nothing:
    en: "Nothing was read. Give an inventory with the groups npu_hosts, bmcs or switches, or files to diagnose."
    zh: "未读取任何数据。请提供含 npu_hosts、bmcs 或 switches 分组的清单，或指定要诊断的文件。"
  job:
    en: "Job {name}: {category}; root: {roots}; confidence {confidence}."
    zh: 任务 {name}：{category}；根因节点：{roots}；置信度{confidence}。
  runner_up: {en: "Runner-up: {names}.", zh: "次要怀疑：{names}。"}
  uncollected: {en: "No logs from: {names}.", zh: "缺少日志：{names}。"}
  nobody: {en: none singled out, zh: 无法确定}
  drain: {en: "Drain: {names}", zh: "需隔离的节点：{names}"}
  not_checked: {en: "Not checked in full:", zh: "未完整检查："}
  more_culprits: {en: "Also, in the report: {names}", zh: "其余根因见报告：{names}"}
  more_gaps: {en: "For other reasons, in the report: {names}", zh: "其他原因见报告：{names}"}
  and_more: {en: "{names} and {count} more", zh: "{names} 及另外 {count} 项"}
  saved:
    en: "From saved output, so only the commands in it were judged: {names}"
    zh: "以下设备来自保存的回显，仅判断了其中的命令：{names}"
  ignored: {en: "Files not recognised: {names}", zh: "未识别的文件：{names}"}
  notes: {en: "Notes in the report that are no fault: {count}", zh: "报告中另有 {count} 条提示（非故障）"}
  report: {en: "Report: {folder}", zh: "报告：{folder}"}
  cleaned: {en: "Bundles removed from {folder}: {count}. Reports are kept.", zh: "已从 {folder} 删除 {count} 个证据包，报告保留。"}
  kept: {en: "Left in place, as npuops did not write them: {names}", zh: "以下内容并非 npuops 写入，未删除：{names}"}

categories:
  user_code: {en: user code, zh: 用户代码}
  environment: {en: environment, zh: 环境配置}
  out_of_memory: {en: out of memory, zh: 内存不足}
  operator: {en: operator, zh: 算子}
  communication: {en: communication, zh: 集合通信}
  network: {en: network, zh: 网络}
  hardware: {en: hardware, zh: 硬件}
  host: {en: host, zh: 主机}

confidences:
  high: {en: high, zh: 高}
  medium: {en: medium, zh: 中}
  low: {en: low, zh: 低}

ages:
  seconds: {en: "{count} s old", zh: "{count} 秒前"}
  minutes: {en: "{count} minutes old", zh: "{count} 分钟前"}
  hours: {en: "{count} hours old", zh: "{count} 小时前"}
  days: {en: "{count} days old", zh: "{count} 天前"}

places:
  far_end: {en: the far end, zh: 对端}
  serial: {en: "SN {value}", zh: "SN {value}"}
  room: {en: "room {value}", zh: "机房 {value}"}
  rack: {en: "rack {value}", zh: "机柜 {value}"}

origins:
  profile: {en: the profile's limit, zh: 配置文件门限}
  module: {en: the module's own limit, zh: 光模块自带门限}
  reference: {en: the reference limit, zh: 参考门限}

severities:
  critical: {en: critical, zh: 严重}
  warning: {en: warning, zh: 告警}
  info: {en: info, zh: 提示}

suspects:
  device: {en: this end, zh: 本端}
  path: {en: fibre or cable, zh: 光纤或线缆}
  undetermined: {en: undetermined, zh: 待定}

parts:
  optical_module: {en: optical module, zh: 光模块}
  fibre: {en: fibre, zh: 光纤}
  cable: {en: cable, zh: 线缆}
  adapter: {en: module adapter, zh: 光模块转接板}
  cpu: {en: CPU, zh: CPU}
  npu: {en: NPU, zh: NPU}
  board: {en: board, zh: 单板}
  fan: {en: fan, zh: 风扇}
  power_supply: {en: power supply, zh: 电源}

answers:
  is_root: {en: "yes", zh: 是}
  is_effect: {en: "no", zh: 否}
  is_stale: {en: stale evidence, zh: 证据已过期}

statuses:
  partial: {en: partial, zh: 部分}
  stale: {en: stale, zh: 已过期}
  unreachable: {en: unreachable, zh: 不可达}
  not_tried: {en: not tried, zh: 未尝试}

# The CSV's columns, in order.
columns:
  severity: {en: Severity, zh: 级别}
  root_cause: {en: Root cause, zh: 是否根因}
  device: {en: Device, zh: 设备}
  component: {en: Component, zh: 部件或端口}
  summary: {en: Finding, zh: 故障现象}
  advice: {en: Next step, zh: 处理建议}
  suspect: {en: Suspect, zh: 怀疑对象}
  part: {en: Part, zh: 部件类型}
  serial: {en: Serial, zh: 序列号}
  room: {en: Room, zh: 机房}
  rack: {en: Rack, zh: 机柜}
  peer_device: {en: Peer device, zh: 对端设备}
  peer_component: {en: Peer component, zh: 对端端口}
  codes: {en: Codes, zh: 故障码}
  stale: {en: Stale, zh: 是否过期}
  rule: {en: Rule, zh: 规则}
  id: {en: Id, zh: 编号}
  caused_by: {en: Caused by, zh: 根因编号}
  evidence: {en: Evidence, zh: 证据}

# Why evidence is missing. Each key has its remedy under "fixes".
reasons:
  no_answer: {en: no answer, zh: 无响应}
  connection_refused: {en: connection refused, zh: 连接被拒绝}
  unknown_name: {en: host name unknown, zh: 无法解析主机名}
  host_key: {en: host key unknown or changed, zh: 主机密钥未知或已变更}
  algorithms: {en: no SSH algorithm in common, zh: SSH 算法协商失败}
  jump_host: {en: jump host failed, zh: 跳板机连接失败}
  login_refused: {en: login refused, zh: 登录被拒绝}
  password_expired: {en: password expired, zh: 密码已过期}
  become_failed: {en: privilege escalation failed, zh: 提权失败}
  no_python: {en: no Python 3.7 or later, zh: 缺少 Python 3.7 及以上版本}
  no_prompt: {en: no prompt after login, zh: 登录后未出现提示符}
  disconnected: {en: connection dropped, zh: 连接中断}
  device_time_limit: {en: time limit for the device reached, zh: 单台设备超时}
  failed: {en: reading failed, zh: 读取失败}
  credential_stopped: {en: its login was refused twice elsewhere, zh: 该账号已在其他设备上被拒绝两次}
  no_credential: {en: no login of its own, zh: 未配置专用账号}
  run_time_limit: {en: time limit for the run reached, zh: 整体运行超时}
  not_collected: {en: not collected, zh: 未采集}
  command_time_limit: {en: command timed out, zh: 命令超时}
  tool_missing: {en: tool not found, zh: 找不到工具}
  too_much_output: {en: output too long, zh: 回显过长}
  not_idle: {en: "loopback not run, since a chip on the module is not proven idle", zh: 未执行环回测试，无法确认共用该光模块的芯片空闲}
  not_testable: {en: loopback not possible on this port, zh: 该端口无法执行环回测试}
  not_restored: {en: PORT MAY STILL BE IN LOOPBACK, zh: 端口可能仍处于环回状态}
  interrupted: {en: a deep step was interrupted, zh: 深度采集步骤被中断}
  no_space: {en: too little disk space, zh: 磁盘空间不足}
  step_time_limit: {en: time limit for a step reached, zh: 采集步骤超时}
  too_many_ports: {en: too many flagged ports to query them all, zh: 异常端口过多，未能全部查询}
  damaged: {en: file damaged, zh: 文件损坏}
  several_chips: {en: output of several NPUs that does not say which is which, zh: 回显包含多个 NPU 且无法区分}
  cut_short: {en: dump cut short or incomplete, zh: 日志包被截断或不完整}
  clock_ahead: {en: evidence dated in the future, zh: 证据时间晚于当前时间}
  no_end: {en: the job logs show neither a fault nor a clean end, zh: 任务日志中既无故障也无正常结束的迹象}
  stale: {en: evidence too old, zh: 证据已过期}
  denied: {en: too few rights, zh: 权限不足}
  unsupported: {en: command refused, zh: 命令被拒绝}
  busy: {en: tool busy, zh: 工具忙}
  driver_failed: {en: driver not answering, zh: 驱动无响应}
  no_such_device: {en: NPU or port not found, zh: 找不到 NPU 或端口}
  empty: {en: no output, zh: 无回显}
  unreadable: {en: output not understood, zh: 无法解析回显}
  no_readings: {en: module gave no readings, zh: 光模块无读数}
  missing: {en: command not run, zh: 命令未执行}
  nothing_judged: {en: no command here bears on health, zh: 其中没有可判断健康状态的命令}
  no_such_file: {en: no such file or folder, zh: 文件或目录不存在}
  not_a_file: {en: not a regular file, zh: 不是普通文件}
  cannot_open: {en: cannot be read, zh: 无法读取}
  nothing_known: {en: holds no bundle and no output of a known command, zh: 其中没有证据包，也没有已知命令的回显}
  outside: {en: archive entry leads outside its folder, zh: 压缩包条目指向目录之外}
  link: {en: archive entry is not a regular file, zh: 压缩包条目不是普通文件}
  too_large: {en: over the size limit, zh: 超过大小上限}
  too_many_entries: {en: over the limit on entries, zh: 条目数超过上限}
  too_deep: {en: archives nested over the limit, zh: 压缩包嵌套层数超过上限}

fixes:
  no_answer:
    en: Check its power, its address and the route to it.
    zh: 检查设备供电、地址和路由。
  connection_refused:
    en: Check that it is switched on, that SSH is running, and ansible_port.
    zh: 检查设备是否上电、SSH 是否开启，以及 ansible_port。
  unknown_name: {en: Set ansible_host to its address., zh: 将 ansible_host 设为其地址。}
  host_key:
    en: Verify its key and put it in known_hosts, for example by one ssh login.
    zh: 核实其密钥并写入 known_hosts（例如手动 ssh 登录一次）。
  algorithms: {en: Set ascend_legacy_ssh for this device., zh: 为该设备设置 ascend_legacy_ssh。}
  jump_host: {en: Check that ssh reaches the jump host with a key., zh: 确认可用密钥 ssh 登录跳板机。}
  login_refused:
    en: Correct the user, password or key before you run again; more tries may lock the account.
    zh: 重新运行前先更正用户名、密码或密钥；反复尝试会锁定账号。
  password_expired: {en: "Log in yourself, set a new password, and update the inventory.", zh: 手动登录修改密码并更新清单。}
  become_failed: {en: Check the sudo rights and ansible_become_password., zh: 检查 sudo 权限和 ansible_become_password。}
  no_python: {en: "Install python3, or set ansible_python_interpreter.", zh: 安装 python3 或设置 ansible_python_interpreter。}
  no_prompt:
    en: Log in yourself to see what it asks, and check that it is in the right inventory group.
    zh: 手动登录查看设备提示，并确认它在正确的清单分组中。
  disconnected: {en: Check the management network and collect it again., zh: 检查管理网络后重新采集。}
  device_time_limit: {en: Raise ascend_device_timeout and collect it again., zh: 调大 ascend_device_timeout 后重新采集。}
  failed: &see_detail
    en: Read the device's own words under coverage in report.json.
    zh: 设备的原始报错见 report.json 的 coverage。
  credential_stopped: {en: Correct the password and run again., zh: 更正密码后重新运行。}
  no_credential:
    en: Set ansible_user and ansible_password for its group, or ascend_share_login to use the hosts' login.
    zh: 为其分组设置 ansible_user 和 ansible_password，或设置 ascend_share_login 以沿用主机账号。
  run_time_limit: {en: "Raise ascend_run_timeout, or collect it with --limit.", zh: 调大 ascend_run_timeout，或用 --limit 补采。}
  not_collected: &collect_it {en: Collect it., zh: 请补采该设备。}
  command_time_limit:
    en: Raise ascend_command_timeout. On a host, a query that hangs can mean a failing card.
    zh: 调大 ascend_command_timeout；主机上查询卡住也可能是卡故障。
  tool_missing: {en: "Install it, or set ascend_tool_path to its folder.", zh: 安装该工具，或用 ascend_tool_path 指定其目录。}
  too_much_output: {en: Run the command yourself to see why., zh: 手动执行该命令查明原因。}
  not_idle: {en: Drain the host and run the test again., zh: 清空该主机上的任务后重新测试。}
  not_testable:
    en: Read the reason under coverage in report.json, or swap the module with a good one instead.
    zh: 原因见 report.json 的 coverage；也可改用正常光模块交叉验证。
  not_restored:
    en: On the host, run `hccn_tool -i CHIP -optical -t 0` now, and check with `hccn_tool -i CHIP -optical -g dfx_cfg`.
    zh: 请立即在主机上执行 `hccn_tool -i CHIP -optical -t 0`，并用 `hccn_tool -i CHIP -optical -g dfx_cfg` 确认。
  interrupted: {en: "Run it again, with enough ascend_run_timeout.", zh: 请重新执行，并留足 ascend_run_timeout。}
  no_space:
    en: Free 4 GiB in the host's temporary folder for device logs, or 1 GiB under ascend_output for a BMC dump.
    zh: 导出设备日志需主机临时目录有 4 GiB 空间；BMC 一键收集需 ascend_output 下有 1 GiB 空间。
  step_time_limit: {en: "Make the export by hand, and give it to diagnose.", zh: 请手动导出后交给 diagnose 分析。}
  too_many_ports: {en: "Mend the faults that were found, and collect it again.", zh: 先处理已发现的故障，再重新采集。}
  damaged: {en: Copy or collect it again., zh: 请重新拷贝或采集。}
  several_chips: {en: Save each command line above its own output., zh: 请在每段回显前保留各自的命令行。}
  cut_short: {en: Copy or export it again., zh: 请重新拷贝或导出。}
  clock_ahead: {en: "Correct the controller's clock, run clean, and collect again.", zh: 校准控制节点的时钟，执行 clean 后重新采集。}
  no_end:
    en: If the job is not still running, add every rank's plog and stdout, then check npu-smi info and the BMC's alarms, as triage does.
    zh: 若任务并非仍在运行，请补充所有 rank 的 plog 和标准输出，再检查 npu-smi info 和 BMC 告警（triage 会自动完成）。
  stale: {en: "Collect it again, or raise ascend_max_age.", zh: 重新采集，或调大 ascend_max_age。}
  denied:
    en: Use become on hosts and a level-3 account on switches, or list the command under optional_commands in the profile.
    zh: 主机请使用 become，交换机请使用 3 级账号；或在配置文件的 optional_commands 中列出该命令。
  unsupported:
    en: Use an account of a higher level. If the device lacks the command, list it under optional_commands in the profile.
    zh: 请使用更高级别的账号；若设备不支持该命令，请在配置文件的 optional_commands 中列出。
  busy: {en: Collect it again when no other monitor is querying the NPUs., zh: 待其他监控程序停止查询 NPU 后重新采集。}
  driver_failed: {en: Mend the driver and collect again., zh: 修复驱动后重新采集。}
  no_such_device: *see_detail
  empty: {en: Run the command yourself and diagnose its output., zh: 手动执行该命令并诊断其回显。}
  unreadable:
    en: Read that output yourself, and report its format to the project if it is whole.
    zh: 请人工查看该回显；若回显完整，请将该格式反馈给本项目。
  no_readings: {en: "Read it again (on a switch, with verbose); reseat it if it stays silent.", zh: 重新读取（交换机请加 verbose）；仍无读数则重新插拔。}
  missing: *collect_it
  nothing_judged: {en: "Add output that shows links, optics, NPU health or alarms.", zh: 请补充链路、光模块、NPU 健康状态或告警的回显。}
  no_such_file: &check_path {en: Check the path., zh: 请检查路径。}
  not_a_file: *check_path
  cannot_open: {en: Check its permissions., zh: 请检查文件权限。}
  nothing_known:
    en: Keep each command's line above its output; docs/commands.md lists the commands.
    zh: 请在每段回显前保留命令行；支持的命令见 docs/commands.md。
  outside: &pack_again {en: Pack the files themselves again from inside their folder., zh: 请在文件所在目录内重新打包文件本身。}
  link: *pack_again
  too_large: &split_it {en: Split it and name the parts., zh: 请拆分后分别指定。}
  too_many_entries: *split_it
  too_deep: {en: Unpack the outer archives yourself., zh: 请先手动解开外层压缩包。}
