variables:
  yandex_folder: b1gexamplefolder0001
  yandex_network: enpexamplenetwork001
  yandex_subnets: ru-central1-a=e9bexamplesubnet0001, ru-central1-b=e2lexamplesubnet0002, ru-central1-d=fl8examplesubnet0003
  yandex_database_security_group: enpexamplegroup00001
