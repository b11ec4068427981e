lifecycle: {removing: true}
