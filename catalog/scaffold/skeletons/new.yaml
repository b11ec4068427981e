[[template "head" .]]
[[template "example-inputs" .]]
[[template "manifest-file" . -]]
