package decode

// decodedBytes is what the pass's pieces take.
func (p *pass) decodedBytes() int64 { return p.pieceRows * decodedRowBytes(p.fields) }
