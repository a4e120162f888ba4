---
# How much a verdict depends on each kind of output. A kind that is listed nowhere is essential:
# any failure to read it makes the device partial.

# No diagnosis rule judges these, so losing one is listed but costs no verdict. Inspection has its own list of needs.
context:
  - host.pci_links
  - host.uptime
  - host.disks
  - host.hostname
  - host.serial
  - host.date
  - host.driver_version
  - host.firmware_version
  - host.cann_version
  - hccn.conf
  - hccn.ip
  - hccn.gateway
  - hccn.netdetect
  - hccn.route
  - hccn.tls
  - hccn.fec
  - hccn.mac
  - hccn.speed
  - hccn.duplex
  - hccn.lldp
  - hccn.ping
  - npu_smi.list
  - npu_smi.board
  - npu_smi.spod_info
  - npu_smi.common
  - npu_smi.usages
  - npu_smi.temp
  - npu_smi.power
  - npu_smi.proc_mem
  - npu_smi.topo
  - ibmc.serial
  - ibmc.time
  - ibmc.version
  - ibmc.sel_info
  - vrp.version
  - vrp.configuration
  - vrp.clock
  - vrp.esn
  - vrp.license_esn
  - vrp.elabel
  - vrp.port_split
  - vrp.lldp
  - vrp.lldp_brief
  - vrp.hccs_map
  - vrp.port_table

# Some products lack these. A device that says so is still checked; any other failure makes it partial.
optional:
  - host.pci
  - host.cann_version
  - hccn.optical
  - hccn.optical_dfx
  - hccn.cdr_snr
  - hccn.net_health
  - hccn.dev_info
  - npu_smi.hccs
  - npu_smi.ecc
  - hinic.cards
  - ibmc.health
  - vrp.error_counters
  - vrp.pfc
  - vrp.troubleshooting
  - vrp.optical_module
  - vrp.hccs_eid
  - vrp.alarm_history

# A live visit must hold one kind of each group.
required:
  host: [[npu_smi.info, npu_smi.health]]
  bmc: [[ibmc.health_events]]
  switch: [[vrp.interface_brief, vrp.interface], [vrp.transceiver], [vrp.alarm_active]]
