package textfile

// WithWindows has surveys take so many bytes at a time, until the function that it returns is called.
func WithWindows(bytes int) (restore func()) {
	windowBytes = bytes
	return func() { windowBytes = bufferBytes }
}
