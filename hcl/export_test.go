package hcl

// SetStretchBytes makes short files count as long.
func SetStretchBytes(size int) (restore func()) {
	usual := stretchBytes
	stretchBytes = size
	return func() { stretchBytes = usual }
}
