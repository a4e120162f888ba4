---
# How far a reading must move to be clearly worse, by the unit of its limit. Within that of the limit is near it.
# All are the project's choice: several times what such a reading wanders from night to night.
add: {dBm: 1, dB: 1, C: 5, mA: 1, V: 0.1, "%": 4, pages: 4}
times: {ratio: 10, frames: 10, frames/s: 10, codewords: 10, per 24 h: 4, linear: 1.25}
otherwise_times: 2

# The runs in a row that must miss a finding before it is resolved.
clear_runs:
  plain: 1
  comes_and_goes: 3
  hovering: 7
comes_and_goes: [link.errors_rising, link.uncorrectable, link.pfc_deadlock, hccs.rx_timeout, hccs.tx_timeout, counter., trend.]
