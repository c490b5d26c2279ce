package spill

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// Store keeps one query's blocks: in memory up to Keep bytes, and then in files. Goroutines may share it.
type Store struct {
	Account *memory.Account
	Keep    int64
	Folder  string
	// Written counts the bytes that went to files.
	Written atomic.Int64

	mu      sync.Mutex
	kept    int64
	current *file
	files   map[*file]bool
}

// file has no name where the system allows that, so that not even a kill leaves it behind.
type file struct {
	*os.File
	named  bool
	size   int64
	blocks int
}

// fileBytes bounds the disk that freed blocks hold on to, since a file goes only with the last of them.
const fileBytes = 256 << 20

// Put takes over a batch that has rows.
func (s *Store) Put(batch *column.Batch) (Block, error) {
	size := SizeOf(batch)
	if !s.admit(size.Bytes) {
		return s.write(size, Encode(batch))
	}
	read, free := keep(s, batch, size.Bytes)
	return Block{Size: size, Read: read, free: free}, nil
}

// PutPacked takes over an encoded batch that has rows.
func (s *Store) PutPacked(size Size, packed []byte) (Block, error) {
	if !s.admit(int64(len(packed))) {
		return s.write(size, packed)
	}
	read, free := keep(s, packed, int64(len(packed)))
	return packedBlock(size, read, free), nil
}

// keep holds a value that a store has admitted, until it is freed.
func keep[T any](s *Store, value T, bytes int64) (read func() (T, error), free func()) {
	held := &atomic.Pointer[T]{}
	held.Store(&value)
	read = func() (T, error) { return *held.Load(), nil }
	return read, func() {
		if held.Swap(nil) != nil {
			s.admit(-bytes)
		}
	}
}

// admit counts more bytes as kept in memory, if there is room. A negative number gives some back.
func (s *Store) admit(bytes int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kept+bytes > s.Keep || !s.Account.TakeFree(bytes) {
		return false
	}
	s.kept += bytes
	return true
}

func (s *Store) write(size Size, encoded []byte) (Block, error) {
	length := len(encoded)
	f, offset, err := s.place(int64(length))
	if err == nil {
		_, err = f.WriteAt(encoded, offset)
	}
	if err != nil {
		return Block{}, fmt.Errorf("cannot spill to %s (--local-directory): %w", s.Folder, err)
	}
	s.Written.Add(int64(length))
	return packedBlock(size, func() ([]byte, error) {
		stored := make([]byte, length)
		if _, err := f.ReadAt(stored, offset); err != nil {
			return nil, fmt.Errorf("cannot read back what was spilled: %w", err)
		}
		return stored, nil
	}, sync.OnceFunc(func() { s.release(f) })), nil
}

// place finds room in a file for one more block.
func (s *Store) place(length int64) (_ *file, offset int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil || s.current.size >= fileBytes {
		if err := s.startFile(); err != nil {
			return nil, 0, err
		}
	}
	f := s.current
	offset = f.size
	f.size += length
	f.blocks++
	return f, offset, nil
}

func (s *Store) startFile() error {
	if err := os.MkdirAll(s.Folder, 0o700); err != nil {
		return err
	}
	created, err := os.CreateTemp(s.Folder, "gqc-spill-")
	if err != nil {
		return err
	}
	err = os.Remove(created.Name())
	s.current = &file{File: created, named: err != nil}
	if s.files == nil {
		s.files = map[*file]bool{}
	}
	s.files[s.current] = true
	return nil
}

// release is for one of a file's blocks.
func (s *Store) release(f *file) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f.blocks--
	if f.blocks == 0 {
		s.remove(f)
	}
}

// remove ignores errors, since nothing more is wanted of the file.
func (s *Store) remove(f *file) {
	_ = f.Close()
	if f.named {
		_ = os.Remove(f.Name())
	}
	delete(s.files, f)
	if s.current == f {
		s.current = nil
	}
}

// Close removes the files. Memory is given back with the account.
func (s *Store) Close() {
	for f := range s.files {
		s.remove(f)
	}
}
