name: orders-alarms
description: Alarms for the order queues.
url: https://git.example.com/platform/modules.git
revision: 0123456789abcdef0123456789abcdef01234567
path: alarms
mode: auto
variables:
  threshold: 100
