error: all 40 characters of a commit
