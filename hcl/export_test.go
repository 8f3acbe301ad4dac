package hcl

func set(limit *int, value int) (restore func()) {
	usual := *limit
	*limit = value
	return func() { *limit = usual }
}

// SetStretchBytes makes short files count as long.
func SetStretchBytes(size int) (restore func()) { return set(&stretchBytes, size) }

// SetMaxTokens makes short lines count as too long.
func SetMaxTokens(count int) (restore func()) { return set(&maxTokens, count) }
