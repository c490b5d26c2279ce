package textfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// The limits of a file, which docs/text-files.md states.
const (
	MaxRecord  = 16 << 20
	MaxColumns = 100_000
)

// bufferBytes is how much of a file is looked at in one go. It stays in a core's cache.
const bufferBytes = 1 << 20

const utf8Mark = "\xef\xbb\xbf"

var encodings = map[string]encoding.Encoding{
	"": nil, "utf-8": nil, "utf8": nil,
	"utf-16":  unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"latin-1": charmap.ISO8859_1, "iso-8859-1": charmap.ISO8859_1,
	"windows-1252": charmap.Windows1252, "cp1252": charmap.Windows1252,
}

// coding is how a file's bytes stand for UTF-8.
type coding struct {
	compression format.Compression
	// encoding is nil for UTF-8. A byte order mark overrides it.
	encoding encoding.Encoding
}

// isStream is true if an offset in the text is none in the file.
func (c coding) isStream() bool { return c.compression != format.Uncompressed || c.encoding != nil }

func (c coding) decode(stored *storedBytes) (text io.Reader, err error) {
	text = stored
	buffer := int(min(bufferBytes, stored.handle.Size())) // so that a store is asked for much at a time
	switch c.compression {
	case format.Gzip:
		text, err = gzip.NewReader(bufio.NewReaderSize(stored, buffer))
	case format.Zstd: // with no goroutines, so it needs no closing
		text, err = zstd.NewReader(bufio.NewReaderSize(stored, buffer), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	}
	if err == nil && c.encoding != nil {
		text = transform.NewReader(bufio.NewReaderSize(text, buffer), unicode.BOMOverride(c.encoding.NewDecoder()))
	}
	return text, err
}

// storedBytes reads a file in order. Its handle may be swapped for another between reads.
type storedBytes struct {
	handle    *store.Handle
	offset    int64
	bytesRead *atomic.Int64 // may be nil
	// err is the store's, which a decompressor may report as its own.
	err error
}

func (s *storedBytes) Read(p []byte) (int, error) {
	p = p[:min(int64(len(p)), s.handle.Size()-s.offset)]
	if len(p) == 0 {
		return 0, io.EOF
	}
	s.err = s.handle.Read(p, s.offset)
	if s.err != nil {
		return 0, s.err
	}
	s.offset += int64(len(p))
	if s.bytesRead != nil {
		s.bytesRead.Add(int64(len(p)))
	}
	return len(p), nil
}

// decoded is a file's text, in order.
type decoded struct {
	stored storedBytes
	coding coding
	text   io.Reader
}

func newDecoded(h *store.Handle, c coding) *decoded {
	return &decoded{stored: storedBytes{handle: h}, coding: c}
}

// fill reads less than all of p only at the text's end.
func (d *decoded) fill(p []byte) (n int, err error) {
	if d.text == nil {
		d.text, err = d.coding.decode(&d.stored)
	}
	for n < len(p) && err == nil {
		var more int
		more, err = d.text.Read(p[n:])
		n += more
	}
	switch {
	case d.stored.err != nil:
		return n, d.stored.err
	case err == nil || errors.Is(err, io.EOF):
		return n, nil
	}
	return n, format.Damaged("cannot decompress the file as %s: %v", d.coding.compression, err)
}

// Content is the text of a file that is being described.
type Content struct {
	// Head is its start, as far as sniffing should need. IsWhole is set if that is all.
	Head    string
	IsWhole bool
	// Start is the offset after any byte order mark, and HasMark is set if there was one.
	Start   int64
	HasMark bool

	handle  *store.Handle
	coding  coding
	budget  *format.Budget
	account *memory.Account
}

// Open reads a file's head. The content must be closed.
func Open(h *store.Handle, encodingName string, budget *format.Budget) (*Content, error) {
	named, isKnown := encodings[strings.ToLower(encodingName)]
	if !isKnown {
		return nil, fmt.Errorf("the encoding %q is not supported; there are utf-8, utf-16, latin-1 and windows-1252", encodingName)
	}
	c := &Content{handle: h, coding: coding{compression: format.Uncompressed}, budget: budget}
	if err := c.readHead(); err != nil {
		return nil, err
	}
	if otherCompression.MatchString(c.Head[:min(len(c.Head), 16)]) {
		return nil, errors.New("the file is compressed in a way that is not supported; there are gzip and Zstd")
	}
	if compression := compressionOf(c.Head); compression != format.Uncompressed {
		c.coding.compression = compression
		if err := c.readHead(); err != nil {
			return nil, err
		}
	}
	isUTF16 := strings.HasPrefix(c.Head, "\xff\xfe") || strings.HasPrefix(c.Head, "\xfe\xff")
	c.HasMark = isUTF16 || strings.HasPrefix(c.Head, utf8Mark)
	if isUTF16 {
		named = encodings["utf-16"]
	}
	if named != nil {
		c.coding.encoding = named
		if err := c.readHead(); err != nil {
			return nil, err
		}
	}
	if strings.HasPrefix(c.Head, utf8Mark) {
		c.Start = int64(len(utf8Mark))
	}
	const firstBytes = 32
	if start := c.Head[:min(len(c.Head), firstBytes)]; 4*strings.Count(start, "\x00") > len(start) {
		return nil, errors.New("the file starts with zero bytes, so it is not text, or it is UTF-16 with no byte order mark: for that, give encoding = 'utf-16'")
	}
	c.account = budget.Ledger.Open()
	return c, nil
}

// otherCompression is how bzip2, xz, zip and LZ4 start. The pattern takes a byte that is not UTF-8 for U+FFFD.
var otherCompression = regexp.MustCompile(`^(BZh\d1AY&SY|.7zXZ\x00|PK\x03\x04|\x04"M\x18)`)

func compressionOf(head string) format.Compression {
	switch {
	case strings.HasPrefix(head, "\x1f\x8b"):
		return format.Gzip
	case strings.HasPrefix(head, "\x28\xb5\x2f\xfd"):
		return format.Zstd
	}
	return format.Uncompressed
}

func (c *Content) readHead() error {
	likely := c.handle.Size() + 1
	if c.coding.isStream() {
		likely *= 16
	}
	text := newDecoded(c.handle, c.coding)
	head := make([]byte, min(likely, bufferBytes))
	n, err := text.fill(head)
	if err == nil && n == len(head) && n < bufferBytes {
		head = append(head, make([]byte, bufferBytes-n)...)
		var more int
		more, err = text.fill(head[n:])
		n += more
	}
	c.Head, c.IsWhole = column.String(head[:n]), n < len(head)
	return err
}

// Close stops counting what describing has taken.
func (c *Content) Close() { c.account.Close() }

// ErrEnough ends a Walk with no error.
var ErrEnough = errors.New("enough has been read")

// Walk gives visit the text in order, from an offset. What visit has not used of it comes again, with more.
// The text is valid until visit returns. A Fault's place is within it.
func (c *Content) Walk(ctx context.Context, from int64, visit func(text string, isLast bool) (used int, err error)) error {
	err := c.walk(ctx, from, visit)
	if errors.Is(err, ErrEnough) {
		return nil
	}
	return c.locate(err)
}

func (c *Content) walk(ctx context.Context, offset int64, visit func(string, bool) (int, error)) error {
	held := memory.Holding{Account: c.account}
	defer held.Release()
	rest := newDecoded(c.handle, c.coding)
	var buffer []byte
	text, isLast := c.Head[min(offset, int64(len(c.Head))):], c.IsWhole
	toSkip := max(offset, int64(len(c.Head)))
	if !c.coding.isStream() {
		rest.stored.offset, toSkip = toSkip, 0
	}
	for ctx.Err() == nil {
		used, err := visit(text, isLast)
		if err != nil || isLast {
			return movedBy(err, offset)
		}
		offset += int64(used)
		left := text[used:]
		if len(left) > MaxRecord {
			return tooLong(offset)
		}
		size := len(left) + bufferBytes
		if err := held.Set(int64(max(size, len(buffer)))); err != nil {
			return err
		}
		if size > len(buffer) {
			buffer = make([]byte, size)
		}
		kept := copy(buffer, left)
		if err := rest.skip(toSkip, buffer[kept:]); err != nil {
			return err
		}
		toSkip = 0
		n, err := rest.fill(buffer[kept:size])
		if err != nil {
			return err
		}
		text, isLast = column.String(buffer[:kept+n]), n < bufferBytes
	}
	return context.Cause(ctx)
}

// skip drops so many bytes, or all that are left.
func (d *decoded) skip(count int64, scratch []byte) error {
	for count > 0 {
		n, err := d.fill(scratch[:min(count, int64(len(scratch)))])
		if err != nil || n == 0 {
			return err
		}
		count -= int64(n)
	}
	return nil
}

// lineAt counts the lines up to an offset.
func lineAt(h *store.Handle, c coding, offset int64) (line int64, err error) {
	text := newDecoded(h, c)
	buffer := make([]byte, min(offset, bufferBytes))
	var feeds, returns int64
	for offset > 0 {
		n, err := text.fill(buffer[:min(offset, int64(len(buffer)))])
		if err != nil || n == 0 {
			return 0, errors.Join(h.Object.ErrChanged(), err)
		}
		feeds += int64(bytes.Count(buffer[:n], []byte("\n")))
		returns += int64(bytes.Count(buffer[:n], []byte("\r")))
		offset -= int64(n)
	}
	if feeds == 0 {
		return returns + 1, nil
	}
	return feeds + 1, nil
}
