lifecycle: {imported: true, observe: true}
