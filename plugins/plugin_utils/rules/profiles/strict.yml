---
extends: default
