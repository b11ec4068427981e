lifecycle: {removing: true, destroy: true}
