variables: {region: us-east-1}
