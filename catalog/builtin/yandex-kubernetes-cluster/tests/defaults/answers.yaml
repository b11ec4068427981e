name: analytics
version: 1.30
