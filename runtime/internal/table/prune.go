package table

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// A key may be both a folder's name and a stored column, and which of them counts depends on the table's other
// files: see settle. So files are left unlisted, or unopened, only where the others are enough to decide that.

// Filter reports whether some files can matter to a query. A nil Filter keeps everything.
type Filter func(Known) bool

// Known is what can be said of some files before they are opened: by their partitions, or by their table's log.
type Known interface {
	Stats(ir.Field) format.Stats
	// MayHold is false if no row has any of some values in a field, for a reason that Stats cannot show.
	MayHold(ir.Field, []ir.Const) bool
}

func (f Filter) keeps(all Partitions) bool { return f == nil || len(all) == 0 || f(all) }

// load makes a table of the files that some patterns match.
func (o *Opener) load(ctx context.Context, from *store.Store, patterns []string, r request) (*Table, error) {
	t := &Table{Key: joinKey(patterns...), identity: from.Identity(), filter: r.Filter}
	found, err := o.list(ctx, from, patterns, r)
	if err != nil {
		return nil, err
	}
	needsEveryFooter := r.Filter != nil && readsKeyAbove(found, r.Fields)
	if len(found.prunedKeys) > 0 {
		r.Filter = nil
		listAll := func(ctx context.Context) ([]*File, error) {
			all, err := o.list(ctx, from, patterns, r)
			if err != nil {
				return nil, err
			}
			return all.files, nil
		}
		isSafe, err := o.confirmPruning(ctx, found)
		if err != nil {
			return nil, err
		}
		if isSafe && !needsEveryFooter {
			t.pruned = found.samples
			t.listAll = listAll
		} else {
			found.files, err = listAll(ctx)
			if err != nil {
				return nil, err
			}
		}
	}
	if err := refuseMixed(found.files, r); err != nil {
		return nil, err
	}
	t.Files = found.files
	regular := isRegular(t.Files)
	if regular && !needsEveryFooter {
		t.prune(func(f *File) Partitions { return f.partitions.below() })
	}
	if err := o.describe(ctx, t.Files); err != nil {
		return nil, err
	}
	settle(t.Files, regular)
	t.prune((*File).Partitions)
	return t, nil
}

// readsKeyAbove reports whether a field is the key of a folder at or above a named path. Any file may store it.
func readsKeyAbove(found *listing, fields []ir.Field) bool {
	hasKey := func(f *File) bool {
		above := f.partitions[len(f.partitions.below()):]
		return len(above) > 0 && slices.ContainsFunc(fields, func(field ir.Field) bool { return above.find(field.Name) != nil })
	}
	return slices.ContainsFunc(found.files, hasKey) || slices.ContainsFunc(found.samples, hasKey)
}

// confirmPruning reports whether the folders that a listing left out can stay unlisted. They can if some
// file shows that each key's folders count, and there are no links, which may lead into them.
func (o *Opener) confirmPruning(ctx context.Context, found *listing) (bool, error) {
	seen := found.files
	if len(seen) == 0 {
		seen = found.samples[:1]
	}
	if found.hasLinks || !isRegular(seen) {
		return false, nil
	}
	keys := seen[0].partitions.below()
	for key := range found.prunedKeys {
		if keys.find(key) == nil {
			return false, nil
		}
	}
	if err := o.describe(ctx, seen); err != nil {
		return false, err
	}
	for _, p := range keys {
		if !slices.ContainsFunc(seen, func(f *File) bool { return f.lacks(p.Key) }) {
			return false, nil
		}
	}
	return true, nil
}

// prune sets aside the files whose partitions fail the filter.
func (t *Table) prune(partitionsOf func(*File) Partitions) {
	kept := t.Files[:0]
	for _, f := range t.Files {
		if t.filter.keeps(partitionsOf(f)) {
			kept = append(kept, f)
		} else {
			t.pruned = append(t.pruned, f)
		}
	}
	t.Files = kept
}

// isRegular reports whether the folders below the named paths agree on what the table's keys are.
func isRegular(files []*File) bool {
	return !slices.ContainsFunc(files, func(f *File) bool {
		return !files[0].partitions.below().hasKeysOf(f.partitions.below())
	})
}

// settle leaves each file the partitions that give it values, now that its stored columns are known.
//
// A folder below the named path counts, unless the table is irregular and every file below that key stores it.
// One at or above the path counts only if no file below that key stores it.
func settle(files []*File, regular bool) {
	stored, lacked := surveyKeys(files)
	for _, f := range files {
		var kept Partitions
		for i, p := range f.partitions {
			key := format.FoldName(p.Key)
			counts := !stored[key]
			if p.Below {
				counts = counts || regular || lacked[key]
			}
			p.Below = p.Below && regular
			isRepeated := f.partitions[:i].find(p.Key) != nil
			if counts && !isRepeated {
				kept = append(kept, p)
			}
		}
		f.partitions = kept
	}
}

// surveyKeys returns the keys that some file has both as a folder and as a column, and those that some file
// has only as a folder below the named path.
func surveyKeys(files []*File) (stored, lacked map[string]bool) {
	stored = map[string]bool{}
	lacked = map[string]bool{}
	for _, f := range files {
		for _, p := range f.partitions {
			switch {
			case f.stores(p.Key):
				stored[format.FoldName(p.Key)] = true
			case p.Below && f.lacks(p.Key):
				lacked[format.FoldName(p.Key)] = true
			}
		}
	}
	return stored, lacked
}

func (f *File) stores(name string) bool {
	return f.header.Schema != nil && f.header.Schema.Find(name) != nil
}

// lacks is false for a file with no rows, since writers guess at the columns of those.
func (f *File) lacks(name string) bool { return f.header.Rows > 0 && !f.stores(name) }
