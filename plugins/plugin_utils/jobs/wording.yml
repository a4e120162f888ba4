---
# What the steps that join jobs to hardware and metrics say.
job.npu_down_clocked:
  summary:
    en: The NPU ran at {value} MHz, under its rated {limit}, for {count} samples in a row; it reached {heat} C.
    zh: NPU 连续 {count} 个采样点降频至 {value} MHz（额定 {limit}），温度最高 {heat} ℃。
  advice:
    en: Check the host's power capping and power supplies; every rank waits for the slowest.
    zh: 检查该主机的功耗封顶和电源；所有 rank 都会等待最慢的一个。
job.npu_overheated:
  summary:
    en: The NPU reached {heat} C and slowed to {value} MHz, under its rated {limit}, for {count} samples in a row.
    zh: NPU 温度达到 {heat} ℃，连续 {count} 个采样点降频至 {value} MHz（额定 {limit}）。
  advice:
    en: Check the host's fans, airflow and coolant.
    zh: 检查该主机的风扇、风道和液冷。
job.cpu_contention:
  summary:
    en: "{count} of {total} job processes got half their usual CPU or less, for up to {value} s."
    zh: "{total} 个任务进程中有 {count} 个的 CPU 占用降至平时的一半以下，最长持续 {value} 秒。"
  advice:
    en: Look for other work on the host at that time, and pin the job's processes to cores.
    zh: 排查该时段主机上的其他负载，并为任务进程绑核。
job.congestion:
  summary:
    en: The port had {value} PFC pause frames for every 100 RoCE packets that it sent; sound ports have under 1.
    zh: 该端口每发送 100 个 RoCE 报文对应 {value} 个 PFC 反压帧；正常端口低于 1。
  advice:
    en: Relaunch the job. If it recurs, have the network's PFC, ECN and routing policy reviewed.
    zh: 重新拉起任务；若再次出现，请复核网络的 PFC、ECN 和路由策略。
congestion_confirmed:
  en: A surge of PFC pause frames at that time confirms congestion.
  zh: 同一时段 PFC 反压帧激增，确认存在拥塞。
congestion_unconfirmed:
  en: No counter samples span the failure, so congestion is neither confirmed nor ruled out.
  zh: 没有覆盖故障时刻的计数采样，拥塞既未确认也未排除。
congestion_not_seen:
  en: The counters that span the failure show no surge of PFC pause frames.
  zh: 覆盖故障时刻的计数中未见 PFC 反压帧激增。
