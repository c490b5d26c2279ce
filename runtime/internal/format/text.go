package format

// TextOptions says how a CSV or JSON file is spelled. What it leaves out is sniffed.
type TextOptions struct {
	Delimiter string
}
