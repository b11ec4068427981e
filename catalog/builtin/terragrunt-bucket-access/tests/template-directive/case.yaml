error: must have only letters
