name: example-exports-dev
description: Nightly exports.
expire_days: 30
old_version_days: 7
