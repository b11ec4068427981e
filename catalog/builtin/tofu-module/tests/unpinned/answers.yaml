name: orders-network
url: https://git.example.com/platform/modules.git
revision: main
