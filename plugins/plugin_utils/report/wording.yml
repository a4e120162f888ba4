---
# What reports say, other than findings and advice, which sit beside the rules.

verdicts:
  healthy: {en: "HEALTHY: no fault found.", zh: "正常：未发现故障。"}
  faulty: {en: "FAULTY. Root causes: {count}.", zh: "有故障：共 {count} 个根因。"}
  incomplete:
    en: "INCOMPLETE: no fault found, but evidence is missing."
    zh: "不完整：未发现故障，但证据不全。"

skipped:
  no_library:
    en: "{file} was skipped: {detail} is not installed. Install it with pip, then run `npuops render` on this report."
    zh: 未生成 {file}：缺少 {detail}。用 pip 安装后，对本报告执行 `npuops render` 即可。
  failed:
    en: "{file} could not be written ({detail}). The other files are complete."
    zh: 未能生成 {file}（{detail}），其余文件不受影响。

summary:
  written_in:
    en: This report was stored in one language only, so its findings are not translated. Diagnose again for that.
    zh: 该报告只保存了一种语言，故障描述未能翻译；如需中文请重新诊断。
  simulated:
    en: "SIMULATED CLUSTER: these devices are stand-ins on this machine, and their faults were planted."
    zh: "模拟集群：以下设备均为本机模拟，故障为人为注入。"
  answer_key:
    en: "Answer key: {found} of {planted} planted faults named once, at the right end. False root causes: {false_roots}."
    zh: "对照答案：注入的 {planted} 个故障中，{found} 个被准确定位；误报根因 {false_roots} 个。"
  checked: {en: "{checked} of {total} devices checked.", zh: "已检查 {checked}/{total} 台设备。"}
  logs_only: {en: "Hosts known by their job logs alone, hardware not checked: {count}.", zh: "{count} 台主机仅读取了任务日志，未检查硬件。"}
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
  kept: {en: "Left in place, as unfinished runs or not written by npuops: {names}", zh: "以下内容属于未完成的验收或并非 npuops 写入，未删除：{names}"}

history:
  first: {en: "First inspection: there is no earlier run to compare with.", zh: "首次巡检：暂无可对比的历史记录。"}
  changed: {en: "Changes since {since}:", zh: "自 {since} 以来的变化："}
  unchanged: {en: "No change since {since}.", zh: "自 {since} 以来无变化。"}
  new: {en: "New: {names}", zh: "新增：{names}"}
  worse: {en: "Worse: {names}", zh: "恶化：{names}"}
  back: {en: "No longer waived: {names}", zh: "不再豁免：{names}"}
  resolved: {en: "Resolved: {names}", zh: "已恢复：{names}"}
  lost: {en: "Lost from sight, wholly or in part: {names}", zh: "失联或检查不全：{names}"}
  left: {en: no longer in the inventory, zh: 已不在清单中}
  regained: {en: "In sight again: {names}", zh: "恢复可检查：{names}"}
  offenders: {en: "Failed again: {names}", zh: "反复故障的部件：{names}"}
  congested_jobs: {en: "Jobs that keep dying of suspected congestion: {names}", zh: "多次疑因拥塞失败的任务：{names}"}
  clearing: {en: "Not seen this time, but too soon to call resolved: {names}", zh: "本次未出现，仍在观察：{names}"}
  unchecked: {en: "Still open, as they could not be checked: {names}", zh: "本次未能检查，仍未关闭：{names}"}
  replayed: {en: "Older than the history, so not recorded: {names}", zh: "证据早于历史记录，未计入：{names}"}
  damaged: {en: "Unusable history records, skipped: {names}", zh: "已跳过无法使用的历史记录：{names}"}
  not_recorded: {en: "This run is not in the history: {error}", zh: "本次巡检未写入历史记录：{error}"}
  waived: {en: "Waived: {names}", zh: "已豁免：{names}"}
  lapsed: {en: "Waivers that have lapsed: {names}", zh: "已过期的豁免：{names}"}
  turned_off: {en: "Turned off by the profile: {names}", zh: "巡检配置已关闭的检查项：{names}"}
  unused: {en: "Waivers that match nothing: {names}", zh: "未匹配任何故障的豁免：{names}"}

changes:
  new: {en: new, zh: 新增}
  worse: {en: worse, zh: 恶化}
  ongoing: {en: ongoing, zh: 持续}

waivers:
  active: {en: "waived until {expires}", zh: "豁免至 {expires}"}
  lapsed: {en: "waiver lapsed after {expires}", zh: "豁免已于 {expires} 到期"}
  outgrown: {en: worse than when it was waived, zh: 比豁免时更严重}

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
  vendor: {en: the vendor's verdict, zh: 厂商结论}
  baseline: {en: the baseline's limit, zh: 基线门限}
  fleet: {en: the like parts' limit, zh: 同类部件门限}
  order: {en: the order, zh: 订单}
  before: {en: the reading before the load, zh: 加压前的读数}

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
  server: {en: server, zh: 服务器}
  fan: {en: fan, zh: 风扇}
  power_supply: {en: power supply, zh: 电源}

answers:
  is_root: {en: "yes", zh: 是}
  is_effect: {en: "no", zh: 否}
  is_earlier: {en: from earlier evidence, zh: 依据此前的证据}
  is_stale: {en: stale evidence, zh: 证据已过期}

statuses:
  partial: {en: partial, zh: 部分}
  stale: {en: stale, zh: 已过期}
  unreachable: {en: unreachable, zh: 不可达}
  not_tried: {en: not tried, zh: 未尝试}

acceptance:
  counts:
    en: "Acceptance: servers {servers}; chips {chips}."
    zh: "验收：服务器 {servers}；芯片 {chips}。"
  tally: {en: "{passed} pass, {failed} fail, {incomplete} incomplete", zh: "{passed} 通过、{failed} 不通过、{incomplete} 不完整"}
  returns: {en: "Return: {names}", zh: "需退换：{names}"}
  flaky: {en: "Flaky, as they failed and then passed: {names}", zh: "先失败后通过（不稳定）：{names}"}
  no_floor: {en: "No floor is known for: {names}", zh: "以下指标没有已知下限：{names}"}
  floorless: {en: no floor is known, zh: 没有已知下限}
  is_flaky: {en: flaky, zh: 不稳定}

results:
  pass: {en: pass, zh: 通过}
  fail: {en: fail, zh: 不通过}
  incomplete: {en: incomplete, zh: 不完整}
  not_applicable: {en: not applicable, zh: 不适用}
  recorded: {en: recorded, zh: 仅记录}

# The acceptance CSV's columns, in order.
result_columns:
  device: {en: Server, zh: 服务器}
  server_serial: {en: Server serial, zh: 服务器序列号}
  server_status: {en: Server status, zh: 服务器结论}
  component: {en: Chips, zh: 芯片}
  serial: {en: Chip serial, zh: 芯片序列号}
  chip_name: {en: Chip name, zh: 芯片型号}
  step: {en: Test, zh: 测试项}
  metric: {en: Metric, zh: 指标}
  status: {en: Result, zh: 结果}
  value: {en: Value, zh: 测量值}
  unit: {en: Unit, zh: 单位}
  limit: {en: Limit, zh: 门限}
  source: {en: Decided by, zh: 判定依据}
  attempts: {en: Attempts, zh: 测试次数}
  note: {en: Note, zh: 说明}
  driver: {en: Driver, zh: 驱动版本}
  firmware: {en: Firmware, zh: 固件版本}
  cann: {en: CANN, zh: CANN 版本}
  toolbox: {en: ToolBox, zh: ToolBox 版本}
  command: {en: Command, zh: 命令}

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
  change: {en: Change, zh: 变化}
  since: {en: First seen, zh: 首次发现}
  waiver: {en: Waiver, zh: 豁免}

# Why evidence is missing. Each key has its remedy under "fixes".
reasons:
  check_unread: {en: a value that a check of the profile needs was not read, zh: 配置文件中的检查项所需的数据未读到}
  check_failed: {en: a check of the profile could not be evaluated, zh: 配置文件中的检查项无法求值}
  no_jmespath: {en: the profile's checks could not run without jmespath, zh: 缺少 jmespath，配置文件中的检查项未执行}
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
  link_unseen: {en: a planned link could not be seen, zh: 规划中的链路无法确认}
  no_value: {en: a check found no value to judge, zh: 巡检项没有可判断的数据}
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
  too_many_lines: {en: over the limit on lines, zh: 行数超过上限}
  too_many_folders: {en: folders nested over the limit, zh: 目录层数超过上限}
  too_deep: {en: archives nested over the limit, zh: 压缩包嵌套层数超过上限}
  no_such_job: {en: no log bears the job's name, zh: 没有日志带有该任务名}
  # Acceptance.
  test_unreachable:
    en: the host could not be reached for its tests
    zh: 无法连接主机，未能测试
  test_no_consent:
    en: a test needs a consent that was not given
    zh: 测试所需的授权未给出
  test_not_idle:
    en: the NPUs were not idle
    zh: NPU 不空闲
  test_in_service:
    en: a scheduler may still place jobs on the host
    zh: 调度器仍可能向该主机下发任务
  test_locked:
    en: another run holds the host
    zh: 该主机正被另一次验收占用
  test_not_root:
    en: a test needs root
    zh: 测试需要 root 权限
  test_no_toolbox:
    en: ascend-dmi was not found
    zh: 未找到 ascend-dmi
  test_no_mpi:
    en: MPI or hccl_test is missing
    zh: 缺少 MPI 或 hccl_test
  test_no_peer:
    en: no like server was free to pair with
    zh: 没有可配对的同类服务器
  test_no_such_device:
    en: a named device does not exist
    zh: 指定的设备不存在
  test_intruder:
    en: another NPU process appeared, so the load was stopped
    zh: 出现其他 NPU 进程，已停止加压
  test_too_hot:
    en: the load was stopped at the temperature limit
    zh: 达到温度上限，已停止加压
  test_unwatched:
    en: temperatures or processes could not be read, so load was not safe
    zh: 无法读取温度或进程，不能安全加压
  test_time_limit:
    en: a test ran past its time limit
    zh: 测试超时
  test_cancelled:
    en: the run was cancelled
    zh: 验收已取消
  test_interrupted:
    en: a test was cut off on the host
    zh: 测试在主机上被中断
  test_not_restored:
    en: a loopback could not be undone
    zh: 环回未能恢复
  test_failed:
    en: the tests could not be run
    zh: 测试未能执行
  test_not_run:
    en: tests have not run
    zh: 测试尚未执行
  test_error:
    en: a test printed an error in place of a result
    zh: 测试输出了错误而非结果
  test_unreadable:
    en: a test's output is cut short or not understood
    zh: 测试回显不完整或无法解析
  test_unknown_layout:
    en: a test's figures are in an unknown layout
    zh: 测试数据的格式未知
  test_no_result:
    en: a test gave no result for some chips
    zh: 测试未给出部分芯片的结果
  test_skipped:
    en: the tool skipped a test
    zh: 工具跳过了测试
  test_no_threshold:
    en: the tool has no threshold for this chip, which is no fault of the chip
    zh: 工具没有该芯片的门限，并非芯片故障
  test_no_limit:
    en: a figure has no floor, no verdict of the vendor and too few like parts
    zh: 测得的数值没有下限、厂商结论或足够的同类样本可供比较
  test_no_verdict:
    en: figures were read, but the vendor's verdict on them is missing
    zh: 已读取数据，但缺少厂商的诊断结论
  test_saturated:
    en: the PRBS error counter is saturated, which says nothing of the hardware
    zh: PRBS 误码计数饱和，不能说明硬件状况
  test_fewer_chips:
    en: the server has fewer chips than most like it, and no order says how many it should have
    zh: 该服务器的芯片数少于多数同型服务器，且未配置订单要求的数量
  test_not_surveyed:
    en: what the order names could not be read
    zh: 无法读取订单所要求的信息
  test_not_compared:
    en: counters or BMC events were not read both before and after the load
    zh: 未能在加压前后都读取计数器或 BMC 事件
  test_links_unread:
    en: the run holds no evidence for the link diagnosis
    zh: 该次验收缺少链路诊断所需的证据

fixes:
  check_unread: {en: "Collect the device again, or narrow the check to devices that have the value.", zh: 请重新采集该设备，或将检查项限定到有该数据的设备。}
  check_failed: {en: Correct the expression; view.json in the report holds the data that it ran on., zh: 请修正表达式；其输入数据见报告中的 view.json。}
  no_jmespath: {en: Install the Python package jmespath on the controller., zh: 请在控制节点安装 Python 包 jmespath。}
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
    en: Read the whole error under coverage in report.json.
    zh: 完整报错见 report.json 的 coverage。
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
  link_unseen: {en: "Switch on LLDP at both ends and collect both, or correct the plan.", zh: 请在两端开启 LLDP 并采集两端设备，或修正布线规划。}
  no_value: {en: "Collect as root, or turn the check off in the profile.", zh: 请以 root 采集，或在 profile 中关闭该巡检项。}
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
  too_many_lines: *split_it
  too_many_folders: {en: Move its files to a folder higher up., zh: 请将其中的文件移至较浅的目录。}
  too_deep: {en: Unpack the outer archives yourself., zh: 请先手动解开外层压缩包。}
  no_such_job:
    en: Check the spelling of ascend_job, or widen ascend_since.
    zh: 请检查 ascend_job 的拼写，或放宽 ascend_since。
  test_unreachable:
    en: Restore the connection, then use --retest; it runs only what is missing.
    zh: 恢复连接后使用 --retest，只补测缺失的项目。
  test_no_consent:
    en: "Give it with --allow (ascend_allow): load, reset or link_down."
    zh: 用 --allow（ascend_allow）授权：load、reset 或 link_down。
  test_not_idle:
    en: End the work on them, then use --retest.
    zh: 结束其上的任务后用 --retest 复测。
  test_in_service:
    en: Cordon or drain it, or declare it out of service, then use --retest.
    zh: 先 cordon 或 drain 该节点，或声明其已停用，再用 --retest 复测。
  test_locked:
    en: Wait for that run, or end it with --cancel.
    zh: 等待其结束，或用 --cancel 终止。
  test_not_root:
    en: Log in as root or set ansible_become, then use --retest.
    zh: 以 root 登录或设置 ansible_become，再用 --retest 复测。
  test_no_toolbox:
    en: Install it with npuops toolbox, or set ascend_install_path.
    zh: 用 npuops toolbox 安装，或设置 ascend_install_path。
  test_no_mpi:
    en: Install MPI and build hccl_test on each host, then use --retest.
    zh: 在每台主机上安装 MPI 并编译 hccl_test，再用 --retest 复测。
  test_no_peer:
    en: Test it together with another server of its kind.
    zh: 与另一台同类服务器一起测试。
  test_no_such_device:
    en: Take the logic ids from npu-smi info -m.
    zh: 请使用 npu-smi info -m 中的逻辑 ID。
  test_intruder:
    en: Keep jobs off the host, then use --retest.
    zh: 确保该主机上没有任务，再用 --retest 复测。
  test_too_hot:
    en: Check the cooling, then use --retest.
    zh: 检查散热后用 --retest 复测。
  test_unwatched:
    en: Make npu-smi info work on the host, then use --retest.
    zh: 确保主机上 npu-smi info 可用，再用 --retest 复测。
  test_time_limit:
    en: Read ascend-dmi.log and dmesg on the host, then use --retest.
    zh: 查看主机上的 ascend-dmi.log 和 dmesg，再用 --retest 复测。
  test_cancelled:
    en: Run what is left with --retest.
    zh: 用 --retest 执行剩余测试。
  test_interrupted:
    en: Find out if the host restarted, then use --retest.
    zh: 确认主机是否重启过，再用 --retest 复测。
  test_not_restored:
    en: Run hccn_tool -i N -scdr -t 2, then -t 1, on the host.
    zh: 在主机上依次执行 hccn_tool -i N -scdr -t 2 和 -t 1。
  test_failed:
    en: See the detail in report.json, then use --retest.
    zh: 查看 report.json 中的 detail，再用 --retest 复测。
  test_not_run:
    en: Run acceptance again; it picks up where it was.
    zh: 重新执行验收，将从中断处继续。
  test_error:
    en: Correct what it names, then test again.
    zh: 按错误信息处理后重新测试。
  test_unreadable:
    en: Test again; if the output is whole, please report it.
    zh: 请重新测试；若回显完整，请反馈该回显。
  test_unknown_layout:
    en: Run its --dg item, which gives the verdict.
    zh: 执行对应的 --dg 诊断项以获得结论。
  test_no_result:
    en: Check that the driver lists them, then test again.
    zh: 确认驱动能识别这些芯片后重新测试。
  test_skipped:
    en: See the output for why; it may need root, a newer ToolBox, or no container.
    zh: 请查看回显；可能需要 root、更新的 ToolBox 或在容器外执行。
  test_no_threshold:
    en: Measure with ascend-dmi -f or --bw, and set a floor in the profile.
    zh: 用 ascend-dmi -f 或 --bw 测量，并在配置文件中设置下限。
  test_no_limit:
    en: In the profile, name the chip under expect, or set a floor under acceptance.
    zh: 请在配置文件的 expect 中指定芯片，或在 acceptance 中设置下限。
  test_no_verdict:
    en: Run the test's --dg item too.
    zh: 请同时执行该测试对应的 --dg 诊断项。
  test_saturated:
    en: Check the loopback, wait a little, then test again.
    zh: 检查环回，稍候再重新测试。
  test_fewer_chips:
    en: Set expect.npu_count in the profile, or the host's ascend_npu_count.
    zh: 请在配置文件中设置 expect.npu_count，或为该主机设置 ascend_npu_count。
  test_not_surveyed:
    en: Make npu-smi, ascend-dmi -v and the version files readable on the host.
    zh: 确保主机上的 npu-smi、ascend-dmi -v 和版本文件可读。
  test_not_compared:
    en: Run acceptance to its end, with the host and its BMC reachable.
    zh: 在主机及其 BMC 可达时完整执行验收。
  test_links_unread:
    en: Run acceptance again, or give the run's whole folder.
    zh: 重新执行验收，或提供完整的验收目录。

inspection_columns:
  a_name: {en: A device, zh: A端设备名称}
  a_address: {en: A address, zh: A端IP}
  a_port: {en: A port, zh: A端接口}
  a_serial: {en: A serial, zh: A端SN}
  a_module: {en: A module serial, zh: A端光模块SN}
  b_name: {en: B device, zh: B端设备名称}
  b_address: {en: B address, zh: B端IP}
  b_port: {en: B port, zh: B端接口}
  b_serial: {en: B serial, zh: B端SN}
  b_module: {en: B module serial, zh: B端光模块SN}
  finding: {en: Finding, zh: 问题现象}
  severity: {en: Severity, zh: 级别}
  advice: {en: Advice, zh: 处理建议}
  rule: {en: Rule, zh: 规则}
