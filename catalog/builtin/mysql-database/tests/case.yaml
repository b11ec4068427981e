variables:
  mysql_provider: default
