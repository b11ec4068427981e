name: orders-legacy
url: https://git.example.com/platform/modules.git
revision: 0123456789abcdef0123456789abcdef01234567
mode: drift
