package gpu

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gqc-dev/gqc/internal/atomicfile"
	"github.com/gqc-dev/gqc/internal/cuda"
)

// cubinCache keeps compiled kernels on disk, under the hash of all that went into them. A file
// starts with its own checksum, so a damaged one is compiled again.
type cubinCache struct {
	compiler cuda.Compiler
	folder   string
	warn     func(string)
	warned   sync.Once
}

func (c *cubinCache) compile(source cuda.Source, arch int) ([]byte, error) {
	if c.folder == "" { // the user has no home
		return c.compiler.Compile(source, arch)
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %d %q", c.compiler.Version(), arch, source))
	path := filepath.Join(c.folder, fmt.Sprintf("%x.cubin", key))
	if stored, err := os.ReadFile(path); err == nil && len(stored) > sha256.Size {
		image := stored[sha256.Size:]
		if sum := sha256.Sum256(image); bytes.HasPrefix(stored, sum[:]) {
			return image, nil
		}
	}
	image, err := c.compiler.Compile(source, arch)
	if err != nil {
		return nil, err
	}
	if err := c.store(path, image); err != nil {
		c.warned.Do(func() {
			c.warn(fmt.Sprintf("kernels will be compiled again next time: cannot write to the cache: %v", err))
		})
	}
	return image, nil
}

func (c *cubinCache) store(path string, image []byte) error {
	if err := os.MkdirAll(c.folder, 0o700); err != nil {
		return err
	}
	file, err := atomicfile.Create(path, 0o600)
	if err != nil {
		return err
	}
	defer file.Discard()
	sum := sha256.Sum256(image)
	if _, err := file.Write(append(sum[:], image...)); err != nil {
		return err
	}
	return file.Commit()
}
