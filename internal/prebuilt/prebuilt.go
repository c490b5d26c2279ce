// Package prebuilt is kernels that were compiled ahead, so that a GPU needs no NVRTC.
//
// They are kept in a zip archive, as SOURCE/DEFINES/sm_90.cubin and SOURCE/DEFINES/sm_90.ptx. The two
// folders are hashes, and the first covers the device library too, so another version's kernels are never found.
package prebuilt

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/internal/kernels"
)

// Archive is the contents of a .gqc.zip file. A nil one has no kernels.
type Archive struct {
	// cuda is the major version of the NVRTC that compiled it.
	cuda    int
	images  map[string][]*zip.File // by their folder
	sources map[string][]*zip.File // the images of one kernel of each
	hashes  sync.Map               // of each source that was asked for
}

// Target is a GPU's architecture, and its driver's version as cuda.Driver gives it.
type Target struct{ Arch, Driver int }

// Open reads an archive's index.
func Open(contents string) (*Archive, error) {
	r, err := zip.NewReader(strings.NewReader(contents), int64(len(contents)))
	if err != nil {
		return nil, fmt.Errorf("cannot read the compiled kernels: %w", err)
	}
	a := &Archive{images: map[string][]*zip.File{}, sources: map[string][]*zip.File{}}
	_, _ = fmt.Sscanf(r.Comment, "CUDA %d", &a.cuda) // without it, any driver is tried
	for _, file := range r.File {
		folder := path.Dir(file.Name)
		a.images[folder] = append(a.images[folder], file)
		a.sources[path.Dir(folder)] = a.images[folder]
	}
	return a, nil
}

func hash(parts ...any) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

var libraryHash = sync.OnceValue(func() string { return hash(kernels.Headers()) })

func (a *Archive) hashOf(source string) string {
	known, ok := a.hashes.Load(source)
	if !ok {
		known, _ = a.hashes.LoadOrStore(source, hash(libraryHash(), source))
	}
	return known.(string)
}

func (a *Archive) folder(source string, defines []string) string {
	return path.Join(a.hashOf(source), hash(defines))
}

// Check says why the kernels of a source cannot run on a target, if they cannot.
func (a *Archive) Check(source string, t Target) error {
	switch images := a.sources[a.hashOf(source)]; {
	case len(images) == 0:
		return errors.New("the package's compiled kernels are from another version of gqc: generate it again")
	case a.cuda > t.Driver/1000:
		return fmt.Errorf("the package's kernels were compiled for CUDA %d, which is newer than the driver", a.cuda)
	case choose(images, t.Arch) == nil:
		return fmt.Errorf("the package has no kernels for this GPU: compile it with --arch sm_%d", t.Arch)
	}
	return nil
}

// Image returns what to load for a kernel, or nil if the archive has nothing that suits.
func (a *Archive) Image(source string, defines []string, t Target) ([]byte, error) {
	if a == nil || a.Check(source, t) != nil {
		return nil, nil
	}
	file := choose(a.images[a.folder(source, defines)], t.Arch)
	if file == nil {
		return nil, nil
	}
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// choose prefers the latest cubin of the same generation. The driver can compile any earlier PTX.
func choose(images []*zip.File, arch int) (best *zip.File) {
	bestRank := 0
	for _, file := range images {
		name, kind, _ := strings.Cut(strings.TrimPrefix(path.Base(file.Name), "sm_"), ".")
		rank, err := strconv.Atoi(name)
		if err != nil || rank > arch || kind == "cubin" && rank/10 != arch/10 {
			continue
		}
		if kind == "cubin" {
			rank += arch
		}
		if rank > bestRank {
			best, bestRank = file, rank
		}
	}
	return best
}
