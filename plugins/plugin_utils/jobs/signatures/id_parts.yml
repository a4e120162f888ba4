---
# What the parts of a hardware event id mean, so that an id which no fault lists still has a family.
# An NPU id holds the module in bits 17 to 27, the sensor in bits 9 to 16 and the state below. A BMC id starts with the part.

npu_modules: {
  0x40: SoC, 0x50: CPU core, 0x51: L3D, 0x52: L3T, 0x54: SoC, 0x56: GIC, 0x58: MN, 0x5A: SIOE, 0x5B: SLLC, 0x5C: PCIE,
  0x5D: ROCE, 0x5E: NIC, 0x63: TS, 0x64: AI Core, 0x65: Vector Core, 0x66: L2BUFF, 0x67: SDMA, 0x69: JPEGD,
  0x6A: JPEGE, 0x6C: VDEC, 0x6D: VENC, 0x6E: VPC, 0x6F: DDR, 0x70: HBM, 0x71: LPM, 0x72: HSM, 0x73: TEEDrv,
  0x78: DDRA, 0x79: HBMA, 0x7B: HWTS/STARS, 0x7C: driver, 0x7D: TSCPU, 0x83: RoCE port, 0x97: TS, 0x98: DSA,
  0x99: TS_DISP, 0x9A: AA, 0x9D: AIC_DISP, 0x9E: AA, 0xA3: DVPP_DISP, 0xA4: AA, 0xAB: AO_DISP, 0xAF: PERI_DISP,
  0xB0: AA, 0xB7: DISP, 0xB8: AA, 0xC9: DSA_DISP, 0xCA: NIC_DISP, 0xCB: PCIE_DISP, 0xCD: HCCS, 0xD1: HCCS_PORT,
  0xD2: IMU, 0xD5: RoH, 0xD6: RoH_PORT, 0xD7: UB, 0xD8: UB_PORT, 0xD9: CCU, 0xDA: DISP, 0xDB: AA, 0x601: device OS,
  0x602: device OS, 0x603: device OS, 0x604: device OS, 0x605: device OS, 0x606: device OS, 0x607: device OS,
  0x608: device OS, 0x609: device OS, 0x60B: device OS, 0x60C: device OS, 0x60E: device OS, 0x60F: device OS,
  0x610: device OS, 0x617: device OS, 0x623: device OS,
}

npu_sensors:
  0x01: {en: temperature, zh: 温度}
  0x08: {en: power, zh: 电源}
  0x09: {en: power, zh: 电源}
  0x0C: {en: memory, zh: 内存}
  0x27: {en: heartbeat, zh: 心跳}
  0xC0: {en: RAS state, zh: RAS 状态}
  0xC2: {en: memory error record, zh: 内存错误记录}
  0xC3: {en: link state, zh: 链路状态}
  0xC6: {en: self-check, zh: 自检}
  0xC7: {en: security module, zh: 安全模块}
  0xC9: {en: chip hardware, zh: 芯片硬件}
  0xD0: {en: software, zh: 软件}
  0xD1: {en: power management, zh: 电源管理}

# The sensor and the state together.
npu_states:
  0x18000: {en: module error, zh: 模块错误}
  0x18001: {en: failed recovery, zh: 恢复失败}
  0x18002: {en: bad input, zh: 输入错误}
  0x18003: {en: bad setting, zh: 配置错误}
  0x18004: {en: bad setting, zh: 配置错误}
  0x18005: {en: parity error, zh: 奇偶校验错误}
  0x18008: {en: multi-bit ECC error, zh: 多比特 ECC 错误}
  0x18009: {en: bus error, zh: 总线错误}
  0x1800A: {en: timeout, zh: 超时}
  0x01801: {en: multi-bit ECC error, zh: 多比特 ECC 错误}
  0x01809: {en: multi-bit ECC error found by the scrub, zh: 巡检发现多比特 ECC 错误}
  0x18400: {en: uncorrectable error, zh: 不可纠正错误}
  0x18603: {en: link down, zh: 链路中断}
  0x18605: {en: lanes lost, zh: 降 lane}

server_parts:
  0x00: {en: CPU, zh: CPU}
  0x01: {en: memory, zh: 内存}
  0x02: {en: disk, zh: 硬盘}
  0x03: {en: power supply, zh: 电源}
  0x04: {en: fan, zh: 风扇}
  0x05: {en: disk backplane, zh: 硬盘背板}
  0x06: {en: RAID card, zh: RAID 卡}
  0x08: {en: PCIe card, zh: PCIe 卡}
  0x0D: {en: network card, zh: 网卡}
  0x0F: {en: PCIe riser, zh: PCIe Riser 卡}
  0x12: {en: chassis, zh: 机箱}
  0x18: {en: fan backplane, zh: 风扇背板}
  0x1A: {en: BMC, zh: BMC}
  0x24: {en: CPU board, zh: CPU 板}
  0x28: {en: cable, zh: 线缆}
  0x29: {en: port, zh: 端口}
  0x2C: {en: system, zh: 系统}
  0x56: {en: NPU, zh: NPU}
  0x5D: {en: expansion board, zh: 扩展板}
  0x62: {en: LCNE, zh: LCNE}
