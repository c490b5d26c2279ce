package parquet

import (
	"fmt"
	"slices"
	"strings"

	spec "github.com/parquet-go/parquet-go/format"
)

// trust is which of a column's bounds were found in the order of its type.
type trust int

const (
	trustNone trust = iota
	trustCurrent
	trustAll // the deprecated ones too, which are always in signed order
)

// trustIn is given a nil order if the file declares none.
func (c *Column) trustIn(w application, order *footerOrder) trust {
	isFloat := c.Type.IsFloat()
	inBytes := c.physical == spec.ByteArray || c.physical == spec.FixedLenByteArray
	switch {
	case c.Storage == Int96 || c.Storage == Interval || c.stored != nil || c.allNull: // writers do not agree on an order
		return trustNone
	case order != nil && order.OfType == nil && (order.IEEE754 == nil || !isFloat):
		return trustNone
	case isFloat && !inBytes: // older writers let a NaN spoil the bounds
		return trustCurrent
	case !inBytes && !c.Type.IsUnsigned():
		return trustAll
	// The rest would come out wrong in a signed comparison, which is what early writers made.
	case order == nil || w.isBefore("parquet-mr", 1, 10) || w.isBefore("parquet-cpp", 1, 3):
		return trustNone
	case c.Storage == BigEndian && (w.name == "parquet-cpp" || w.isBefore("parquet-cpp-arrow", 4, 0)): // took each byte as signed
		return trustNone
	}
	return trustCurrent
}

// application is the program that made a file. A version that cannot be read is 0.
type application struct {
	name    string
	version [2]int
}

func applicationOf(createdBy string) (w application) {
	name, version, _ := strings.Cut(createdBy, " version ")
	w.name = strings.TrimSpace(name)
	_, _ = fmt.Sscanf(version, "%d.%d", &w.version[0], &w.version[1])
	return w
}

func (w application) isBefore(name string, version ...int) bool {
	return w.name == name && slices.Compare(w.version[:], version) < 0
}
