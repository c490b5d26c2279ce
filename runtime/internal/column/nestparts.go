package column

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// Parts is some values of one type as files hold them: a nested type's fields and elements each lie by themselves.
// A slot is the place of one value. A struct's fields have a slot for each of its own.
type Parts struct {
	Field ir.Field
	// Absent is set if every value is NULL. Nothing else is then filled in.
	Absent bool
	// Valid has an element for each slot.
	Valid []bool
	// Offsets has where each slot's elements start, and then where the last one's end.
	Offsets []int
	// Items are a struct's fields, or else the element alone.
	Items []Parts

	// bytes has a flat type's values as items of a nested value, and width is that of each.
	bytes []byte
	width int
	// Strings have no width, and are texts, of textBytes in all. bytes then has the latest that had to be copied.
	texts     []string
	textBytes int
}

// NewParts returns the parts of a field's type, with no values.
func NewParts(field ir.Field) Parts {
	p := Parts{Field: field, Absent: field.Type.Kind == ir.Null, width: field.Type.Width()}
	for _, item := range field.Type.Fields() {
		p.Items = append(p.Items, NewParts(item))
	}
	return p
}

// Reset drops the values, and keeps their memory.
func (p *Parts) Reset() {
	p.Valid, p.Offsets, p.bytes = p.Valid[:0], p.Offsets[:0], p.bytes[:0]
	p.texts, p.textBytes = p.texts[:0], 0
	for i := range p.Items {
		p.Items[i].Reset()
	}
}

// ErrNarrow is the error for a stored integer that has more bits than its type.
var ErrNarrow = errors.New("a value is out of range for its type")

// appendRun is how many slots are converted at a time.
const appendRun = 512

// Append gives a flat part a value for each slot of valid, which the caller adds to its Valid.
// Their strings must last until the parts are packed.
func (n *Nester) Append(p *Parts, values Values, valid []bool) { n.append(p, values, valid, false) }

// AppendDense is Append for values that leave out the NULLs. Only a dictionary's strings must last.
func (n *Nester) AppendDense(p *Parts, values Values, valid []bool) {
	first := len(p.texts)
	n.append(p, values, valid, true)
	if _, isCoded := values.(*Coded); !isCoded {
		n.own(p, p.texts[first:])
	}
}

// own copies strings into a part's bytes.
func (n *Nester) own(p *Parts, texts []string) {
	size := int(Array[string](texts).textBytes())
	if len(p.bytes)+size > cap(p.bytes) {
		room := max(size, 2*cap(p.bytes))
		p.bytes = nil // earlier strings still point into them
		if !Grow(n, &p.bytes, room) {
			return
		}
	}
	for i, text := range texts {
		p.bytes = append(p.bytes, text...)
		texts[i] = String(p.bytes[len(p.bytes)-len(text):])
	}
}

func (n *Nester) append(p *Parts, values Values, valid []bool, dense bool) {
	if asItems := itemBytes(values, p.width); asItems != nil && !slices.Contains(valid, false) {
		asItems = asItems[:len(valid)*p.width]
		if Grow(n, &p.bytes, len(asItems)) {
			p.bytes = append(p.bytes, asItems...)
		}
		return
	}
	switch p.Field.Type.Rep() {
	case ir.Bool:
		appendRuns(n, p, values, valid, dense, appendBooleans)
	case ir.I64:
		appendRuns(n, p, values, valid, dense, appendIntegers)
	case ir.I128:
		appendRuns(n, p, values, valid, dense, appendWideIntegers)
	case ir.F64:
		appendRuns(n, p, values, valid, dense, appendFloats)
	default:
		appendRuns(n, p, values, valid, dense, appendStrings)
	}
}

// itemBytes views values that already lie as items of a width do. For any others it is nil.
func itemBytes(values Values, width int) []byte {
	switch values := values.(type) {
	case Array[int32]:
		return viewAtWidth(values, width)
	case Array[int64]:
		return viewAtWidth(values, width)
	case Array[float32]:
		return viewAtWidth(values, width)
	case Array[float64]:
		return viewAtWidth(values, width)
	}
	return nil
}

func viewAtWidth[T Element](values Array[T], width int) []byte {
	var value T
	if cpu.IsBigEndian || int(unsafe.Sizeof(value)) != width {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*width)
}

// appendRuns gives add the values as machine ones, with a zero for each NULL.
func appendRuns[T Machine](n *Nester, p *Parts, values Values, valid []bool, dense bool, add func(*Nester, *Parts, []T)) {
	const overrun = 8 // integers are stored as whole words
	buffer, _ := n.runs[p.Field.Type.Rep()].(*[appendRun]T)
	if buffer == nil {
		buffer = new([appendRun]T)
		if n.runs == nil {
			n.runs = map[ir.Rep]any{}
		}
		n.runs[p.Field.Type.Rep()] = buffer
	}
	first := 0
	for flags := range slices.Chunk(valid, appendRun) {
		if p.width > 0 && !Grow(n, &p.bytes, len(flags)*p.width+overrun) {
			return
		}
		run := buffer[:len(flags)]
		stored := len(flags)
		if dense {
			stored = countSet(flags)
		}
		if stored > 0 {
			Copy(run[:stored], values, first)
		}
		first += stored
		spread(run, flags, stored, dense)
		add(n, p, run)
	}
}

func countSet(flags []bool) (count int) {
	for _, flag := range flags {
		count += int(bit(flag))
	}
	return count
}

// spread clears the NULLs of a run. If it is dense, so many stored values first move to their slots.
func spread[T any](run []T, valid []bool, stored int, dense bool) {
	var zero T
	if dense && stored == len(run) {
		return
	}
	for i := len(run) - 1; i >= 0; i-- {
		switch {
		case !valid[i]:
			run[i] = zero
		case dense:
			stored--
			run[i] = run[stored]
		}
	}
}

func appendBooleans(_ *Nester, p *Parts, values []bool) {
	p.bytes = append(p.bytes, asBytes(values)...)
}

func appendIntegers(n *Nester, p *Parts, values []int64) {
	bytes, width := p.bytes, p.width
	spare, isSigned := uint(64-8*width), !p.Field.Type.IsUnsigned()
	for _, v := range values {
		if isSigned && v<<spare>>spare != v {
			n.Fail(ErrNarrow)
		}
		bytes = binary.LittleEndian.AppendUint64(bytes, uint64(v))[:len(bytes)+width]
	}
	p.bytes = bytes
}

func appendWideIntegers(_ *Nester, p *Parts, values []int128.Int) {
	for _, v := range values {
		p.bytes = ir.AppendInteger(p.bytes, v, p.width)
	}
}

func appendFloats(_ *Nester, p *Parts, values []float64) {
	for _, v := range values {
		if p.width == 4 {
			p.bytes = binary.LittleEndian.AppendUint32(p.bytes, math.Float32bits(float32(v)))
		} else {
			p.bytes = binary.LittleEndian.AppendUint64(p.bytes, math.Float64bits(v))
		}
	}
}

func appendStrings(n *Nester, p *Parts, values []string) {
	if Grow(n, &p.texts, len(values)) {
		p.texts = append(p.texts, values...)
		p.textBytes += int(Array[string](values).textBytes())
	}
}

// TextBytes is the size of a flat part's strings.
func (p *Parts) TextBytes() int { return p.textBytes }
