lifecycle: {imported: true}
