package ir

// The pure ops between text and other values.
const (
	opCount Op = firstCastOp + iota
)

var castOps = map[Op]OpInfo{}
