package device

import (
	"cmp"
	"unsafe"

	"github.com/gqc-dev/gqc/internal/cuda"
)

// Pinned is a copy of a buffer in pinned host memory. It goes back to the device at the full speed of
// the link, with no work by the host.
type Pinned struct {
	gpu *GPU
	// bytes ends with room for a kernel's overread.
	bytes []byte
}

// Pin copies a buffer that no queued work is writing. Any goroutine may call it. It returns nil if the
// host has no room, or the device has failed.
func (g *GPU) Pin(buffer Extent) *Pinned {
	size := buffer.Size + overread
	if !g.PinnedAccount().TakeFree(size) {
		return nil
	}
	bytes, err := g.device.AllocHost(int(size))
	if err != nil {
		g.PinnedAccount().Give(size)
		return nil
	}
	p := &Pinned{gpu: g, bytes: bytes}
	if err := g.download(p.contents(), buffer.Start); err != nil {
		p.Free()
		return nil
	}
	return p
}

func (g *GPU) download(dst []byte, src cuda.Ptr) error {
	if len(dst) == 0 {
		return nil
	}
	s, err := g.streams.get(Background)
	if err != nil {
		return err
	}
	defer g.streams.put(s)
	err = g.device.Download(dst, src, s.handle)
	return cmp.Or(err, g.device.Sync(s.handle))
}

func (p *Pinned) contents() []byte { return p.bytes[:len(p.bytes)-overread] }

// Address returns where a kernel can read the copy in place, across the link.
func (p *Pinned) Address() cuda.Ptr { return cuda.Ptr(uintptr(unsafe.Pointer(&p.bytes[0]))) }

// Free is for a copy that no queued work uses any more.
func (p *Pinned) Free() {
	_ = p.gpu.device.FreeHost(p.bytes) // fails only after a fault, which the query reports
	p.gpu.PinnedAccount().Give(int64(len(p.bytes)))
}

// UploadPinned copies it to the device.
func (q *Queue) UploadPinned(dst cuda.Ptr, p *Pinned) {
	if q.err == nil && len(p.contents()) > 0 {
		q.err = q.device.Upload(dst, p.contents(), q.stream.forWork())
	}
}
