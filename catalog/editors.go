package catalog

import _ "embed"

// FileSchema is the JSON Schema of template.yaml, for editors. Loading checks more than it can.
//
//go:embed template.schema.json
var FileSchema string
