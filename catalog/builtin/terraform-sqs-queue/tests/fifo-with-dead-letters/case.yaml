variables: {account: "012345670123"}
