[[range .Arguments]][[.Name]] = countersign([[.Marker]])
[[end -]]
