---
ascend_output: ~/.npuops
ascend_language: en
