error: "policy_json: Policy JSON has a mistake at line 3, column 3: this key appears twice"
