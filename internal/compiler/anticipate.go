package compiler

import (
	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime"
)

// The binder asks for one table at a time, and a remote one takes several round trips. So those that it is going
// to ask for are listed side by side first. Their errors wait in the listings until it does.

// anticipate lists the remote tables that a statement names.
func (c *FileCatalog) anticipate(s *frontend.Statement) {
	var lookups []lookup
	for _, name := range s.NamedTables() {
		l := lookup{name: name}
		if _, source := c.sources.Find(name); source == nil && localpath.IsURL(name) {
			l.files = frontend.Files{Paths: []string{name}}
			l.name = spellFiles(l.files)
		}
		lookups = append(lookups, l)
	}
	c.anticipateLookups(lookups)
}

func (c *FileCatalog) anticipateLookups(lookups []lookup) {
	const mostAtOnce = 16
	var listers errgroup.Group
	listers.SetLimit(mostAtOnce)
	for _, l := range lookups {
		name, source, err := c.find(l)
		if err == nil && IsRemote(source) {
			listers.Go(func() error {
				_, err := c.list(name, source)
				return err
			})
		}
	}
	_ = listers.Wait()
}

// IsRemote reports whether a source is made of URLs.
func IsRemote(source runtime.Source) bool {
	paths, ok := source.(interface{ HasURLs() bool })
	return ok && paths.HasURLs()
}
