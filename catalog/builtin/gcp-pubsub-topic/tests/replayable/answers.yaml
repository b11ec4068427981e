name: settlements
description: Settlement events.
retention_days: 31
