package iceberg

import (
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// paths says where the files are that a table's metadata names. It has no escapes, so a path is taken as it is written.
type paths struct {
	root snapshot.Root
	// location is the root's when the metadata was written. It counts only if the root is known.
	location  string
	knowsRoot bool
	// allMoved is set if a file in any folder named data or metadata is looked for in the root's.
	allMoved bool
}

// newPaths takes the root to be as far above the metadata file as the location was.
func newPaths(r *snapshot.Reader, file string, m *metadata, allMoved bool) *paths {
	p := &paths{location: normalise(m.Location), allMoved: allMoved}
	folder := localpath.Dir(file)
	if folder == "." || strings.HasSuffix(folder, "..") { // which does not show what it is named
		p.root, p.knowsRoot = r.RootAt(localpath.Join(folder, "..")), true
		return p
	}
	custom, _ := p.below(m.property("write.metadata.path"))
	for _, inner := range []string{custom, "metadata"} {
		if inner != "" && strings.HasSuffix("/"+folder, "/"+inner) {
			for range strings.Count(inner, "/") + 1 {
				folder = localpath.Dir(folder)
			}
			p.knowsRoot = true
			break
		}
	}
	p.root = r.RootAt(folder)
	return p
}

// normalise gives one spelling to those that writers mix.
func normalise(written string) string {
	written = strings.TrimPrefix(snapshot.WithoutFileScheme(written), "./")
	if localpath.Scheme(written) == "s3" {
		written = "s3" + written[strings.Index(written, "://"):]
	}
	return strings.TrimRight(written, "/")
}

// below returns the rest of a path that starts with the location.
func (p *paths) below(written string) (rest string, ok bool) {
	written = normalise(written)
	if p.location == "" || p.location == "." {
		return written, !snapshot.IsAbsolute(written)
	}
	rest, ok = strings.CutPrefix(written, p.location+"/")
	if !ok {
		return "", false
	}
	return rest, true
}

func (p *paths) resolve(written string) (string, error) {
	if written == "" {
		return "", format.Damaged("a file has no path")
	}
	if rest, ok := p.below(written); ok && p.knowsRoot {
		return p.root.Below(rest), nil
	}
	slashed := "/" + written
	if start := max(strings.LastIndex(slashed, "/metadata/"), strings.LastIndex(slashed, "/data/")); p.allMoved && start >= 0 {
		return p.root.Below(written[start:]), nil
	}
	return p.root.Elsewhere(written)
}
