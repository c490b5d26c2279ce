package table

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// A listing asks its store one thing at a time. A remote store remembers its answers, so all that the listing is
// going to ask is asked side by side first. That changes how long it takes, and never what it finds.

// IsRemote reports whether a source is made of URLs, so that opening it is mostly waiting.
func IsRemote(source Source) bool {
	paths, ok := source.(interface{ HasURLs() bool })
	return ok && paths.HasURLs()
}

func (s pathSource) HasURLs() bool  { return slices.ContainsFunc(s.patterns, localpath.IsURL) }
func (v *variant) HasURLs() bool    { return IsRemote(v.Source) }
func (s namedSource) HasURLs() bool { return IsRemote(s.Source) }

// IsRemote reports whether the table's files are at URLs.
func (t *Table) IsRemote() bool { return len(t.Files) > 0 && t.Files[0].object.Store.IsRemote() }

// HasSecrets reports whether no other process can be told where the table's files are.
func (t *Table) HasSecrets() bool { return t.IsRemote() && t.Files[0].object.Store.HasSecrets() }

// openURLs makes a table of what some URLs name.
func (o *Opener) openURLs(ctx context.Context, urls []string, r request) (*Table, error) {
	from := store.Remote(ctx)
	if r.confined {
		from = store.ConfinedRemote(ctx, r.within)
	}
	patterns := make([]string, len(urls))
	for i, url := range urls {
		if !localpath.IsURL(url) {
			return nil, fmt.Errorf("%s: a table's paths must be all local, or all URLs", url)
		}
		pattern, err := from.Admit(url)
		if err != nil {
			return nil, err
		}
		if localpath.IsWeb(pattern) && strings.Contains(pattern, "*") {
			return nil, fmt.Errorf("%s: a web server's files cannot be listed: name each by its own URL, with %%2A for a star", pattern)
		}
		patterns[i] = pattern
	}
	endListing := from.StartListing(o.budget.Ledger)
	if err := askAhead(ctx, from, patterns); err != nil {
		_ = endListing() // which has the same failure, or one like it
		return nil, err
	}
	t, err := o.openIn(ctx, from, patterns, r)
	if unanswered := endListing(); unanswered != nil {
		return nil, unanswered
	}
	return t, err
}

// askAhead looks each pattern up. For a folder, it also looks for the log of a table that it may lie in.
func askAhead(ctx context.Context, from *store.Store, patterns []string) error {
	statAll := func(urls []string) {
		slices.Sort(urls)
		urls = slices.Compact(urls)
		_ = forEachRequest(ctx, len(urls), func(i int) error { // the listing itself comes upon any error
			_, _ = fs.Stat(from.FS(), urls[i])
			return nil
		})
	}
	first := slices.Clone(patterns)
	for _, pattern := range patterns {
		if base := literalFolder(pattern); base != "" {
			first = append(append(first, base), logsOf(localpath.Dir(base))...)
		}
	}
	statAll(first)
	var second []string
	for _, pattern := range patterns {
		base := literalFolder(pattern)
		info, err := fs.Stat(from.FS(), pattern)
		if err != nil && !store.IsAnswer(err) {
			return err
		}
		if err == nil && info.IsDir() {
			base = strings.TrimSuffix(pattern, "/")
		}
		if base != "" {
			second = append(second, logsOf(base)...)
		}
	}
	statAll(second)
	return nil
}

// literalFolder returns the folder that a pattern's listing is likely to start in, or "" if it seems to name a file.
func literalFolder(pattern string) string {
	if localpath.IsWeb(pattern) || !isPattern(pattern) && path.Ext(pattern) != "" {
		return ""
	}
	folder := strings.TrimSuffix(pattern, "/")
	for isPattern(folder) {
		folder = localpath.Dir(folder)
	}
	return folder
}

// logsOf returns where the logs would be of the tables that a folder could be, or lie in.
func logsOf(folder string) (logs []string) {
	for {
		logs = append(logs, folder+"/_delta_log", folder+"/.hoodie", folder+"/metadata")
		parent := localpath.Dir(folder)
		if parent == folder {
			return logs
		}
		folder = parent
	}
}

// listAhead lists the remote folders that a pattern will be matched in, a level at a time, but for those that are pruned.
func (l *lister) listAhead(named place, pattern string) {
	if !l.store.IsRemote() || l.oneWillDo {
		return
	}
	for level := []place{named}; len(level) > 0; {
		segment, rest := cutSegment(pattern)
		isFlat := segment == "**" && l.Filter == nil
		listed := make([][]fs.DirEntry, len(level))
		_ = forEachRequest(l.ctx, len(level), func(i int) error { // the listing itself comes upon any error
			if isFlat {
				l.store.ListBelow(level[i].path)
			} else {
				listed[i], _ = fs.ReadDir(l.fsys, level[i].path)
			}
			return nil
		})
		if segment != "**" {
			pattern = rest
		}
		if pattern == "" {
			return
		}
		var next []place
		for i, entries := range listed {
			next = append(next, l.foldersToEnter(level[i], entries, segment)...)
		}
		level = next
	}
}

func (l *lister) foldersToEnter(folder place, entries []fs.DirEntry, segment string) (folders []place) {
	for _, entry := range entries {
		name := entry.Name()
		matches, _ := doublestar.Match(segment, name)
		if !entry.IsDir() || !matches || localpath.IsHidden(name) || !l.mayEnter(folder, name) {
			continue
		}
		child := place{path: localpath.Join(folder.path, name)}
		child.partitions, _ = folder.partitions.enter(name)
		folders = append(folders, child)
	}
	return folders
}
