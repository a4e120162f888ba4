import pytest

from ansible_collections.npuops.ascend.plugins.module_utils.logscan.kinds import kind_of

PATHS = {
    "plog": ["a/debug/plog/plog-7_20250101000000000.log", "plog-parser-7-1.log", "C:\\x\\PLOG-7_1.LOG.gz"],
    "device_process": ["process_log/debug/device-3/device-41_20250101000000000.log", "device-4242_2025.log"],
    "slog_device": ["slog/dev-os-3/debug/device-0/device-0_2025.log", "device-5_2025.log"],
    "slog_os": ["slog/dev-os-3/run/event/event_2025.log", "device-os_2025.log"],
    "slog_host": ["slog/host/host_kernel.log"],
    "hisi_logs": ["hisi_logs/device-0/history.log", "hisi_logs/device-0/20250101000000-000000001/log/kernel.log"],
    "device_info": ["hisi_logs/device_info.txt"],
    "messages": ["/var/log/messages", "messages-20250101.gz", "syslog.2.gz", "kern.log.1", "messages-during.txt"],
    "dmesg": ["dmesg", "dmesg.0", "dmesg.txt"],
    "vmcore_dmesg": ["crash/x/vmcore-dmesg.txt", "vmcore_dmesg.txt"],
    "sysmonitor": ["sysmonitor.log-20250101"],
    "device_plugin": ["devicePlugin-2025-01-10T03-30-45.197.log.gz"],
    "noded": ["mindx-dl/noded/noded.log"],
    "volcano_scheduler": ["volcano-scheduler.log"],
    "volcano_controller": ["volcano-controller/volcano-controller.log.1"],
    "docker_runtime": ["hook-run.log"],
    "npu_exporter": ["npu-exporter.log"],
    "mindio": ["ttp_log/ttp_log.log.3"],
    "mindie": ["mindie-llm_7_20250101.log", "mindie/log/mindie_cluster_log/pod-0.json"],
    "vllm": ["vllm-d0-abc.log", "mindie-motor-controller-abc.log"],
    "amct": ["amct_onnx.log"],
    "bmc": ["bmc_log/dump_info/LogDump/app_debug_log"],
    "lcne": ["lcne_log/log.log", "log_1_20250101000000.log"],
    "rank_table": ["hccl.json", "rank_table_8p.json"],
    "npu_metrics": ["npu_smi_3_details.csv"],
    "port_metrics": ["npu_3_details.csv"],
    "host_metrics": ["host_metrics_64.json"],
    "stdout": ["rank-0.txt", "job-worker-12.log.1", "nohup.out", "slurm-42.out", "pods/ns_job_id/main/0.log"],
    None: ["README", "plog/notes.md", "vmcore", "npu_info_after.txt", "vllm-crash.log", "worker-0/dmidecode.txt"],
}


@pytest.mark.parametrize(("kind", "paths"), PATHS.items())
def test_the_path_tells_the_kind(kind, paths):
    assert {path: kind_of(path, b"") for path in paths} == dict.fromkeys(paths, kind)


@pytest.mark.parametrize(
    ("head", "kind"),
    [
        (b"[INFO] GE(7,python):2025-01-01-00:00:00.000.000 [a.cc:1]7 start\n", "plog"),
        (b"Mar  5 03:40:50 n1 kernel: eth0 up\n", "messages"),
        (b"[   12.000001] eth0 up\n", "dmesg"),
        (b'{"server_list": [{"device": [{"rank_id": "0"}]}]}', "rank_table"),
        (b"step 1\n[rank3]: KeyError: 'x'\n", "stdout"),
        (b"Nothing to see.\n", None),
    ],
)
def test_failing_that_the_content_does(head, kind):
    assert kind_of("saved.txt", head) == kind
    assert kind_of("notes.md", head) is None
