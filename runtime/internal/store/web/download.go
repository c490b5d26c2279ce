package web

import (
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"runtime"
	"strings"

	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// download is a whole file, in a temporary one that goes when its store does.
type download struct {
	entry store.Entry
	file  *os.File
}

func (s *service) downloaded(url string) *download {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.downloads[url]
}

// download keeps a response's body. Its tag is its hash, which is the same in every process.
func (s *service) download(url string, response *http.Response) (store.Entry, error) {
	if response.StatusCode != http.StatusOK {
		return store.Entry{}, StatusError(response, "")
	}
	body, err := decodedBody(url, response)
	if err != nil {
		return store.Entry{}, err
	}
	file, err := os.CreateTemp("", "gqc-download-")
	if err != nil {
		return store.Entry{}, err
	}
	isRemoved := os.Remove(file.Name()) == nil // Windows removes no open file
	discard := func(file *os.File) {
		_ = file.Close()
		if !isRemoved {
			_ = os.Remove(file.Name())
		}
	}
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, hash), body)
	if err != nil {
		discard(file)
		if _, isLocal := errors.AsType[*fs.PathError](err); isLocal {
			return store.Entry{}, fmt.Errorf("it has to be downloaded whole: %w", err)
		}
		return store.Entry{}, TransportError(err)
	}
	kept := &download{entry: store.Entry{Length: size, Tag: fmt.Sprintf("sha256:%x", hash.Sum(nil))}, file: file}
	runtime.AddCleanup(kept, discard, file)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.downloads[url] == nil {
		s.downloads[url] = kept
	}
	return s.downloads[url].entry, nil
}

// decodedBody undoes the compression that some servers apply unasked, unless the file's name says that it is its own.
func decodedBody(url string, response *http.Response) (io.Reader, error) {
	isGzip := response.Header.Get("Content-Encoding") == "gzip"
	switch {
	case !isEncoded(response) || isGzip && strings.HasSuffix(strings.ToLower(url), ".gz"):
		return response.Body, nil
	case !isGzip:
		return nil, errors.New("the server sends it with a Content-Encoding other than gzip")
	}
	body, err := gzip.NewReader(response.Body)
	if err != nil {
		return nil, TransportError(err)
	}
	return body, nil
}

// ReadAt keeps the download alive while it is read.
func (d *download) ReadAt(p []byte, offset int64) (int, error) {
	defer runtime.KeepAlive(d)
	return d.file.ReadAt(p, offset)
}

func (d *download) section(r store.Range) io.ReadCloser {
	return io.NopCloser(io.NewSectionReader(d, r.Offset, r.Size))
}
