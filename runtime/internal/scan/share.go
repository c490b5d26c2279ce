package scan

import (
	"context"
	"fmt"
	"slices"
)

// Share is some of a table's row groups, in a form that another process can be sent.
type Share []SharedFile

// SharedFile is the row groups of one version of a file.
type SharedFile struct {
	Path          string
	Size, ModTime int64
	Groups        []int
}

// Groups returns all the row groups that have rows, with no columns.
func (t *Table) Groups() (all []Group) {
	for _, f := range t.Files {
		groups, _ := f.Groups(nil) // no field can be missing
		all = append(all, groups...)
	}
	return all
}

// Divide cuts row groups into at most n runs, with about as many rows each.
func Divide(groups []Group, n int) (runs [][]Group) {
	for left := Rows(groups); len(groups) > 0; n-- {
		count, rows := 1, groups[0].Rows()
		for ; count < len(groups) && (n == 1 || rows+groups[count].Rows()/2 < left/int64(n)); count++ {
			rows += groups[count].Rows()
		}
		runs, groups, left = append(runs, groups[:count]), groups[count:], left-rows
	}
	return runs
}

// ShareOf names some row groups.
func ShareOf(groups []Group) (share Share) {
	for i, g := range groups {
		if i == 0 || g.File != groups[i-1].File {
			share = append(share, SharedFile{Path: g.File.Path, Size: g.File.info.Size(), ModTime: g.File.info.ModTime().Unix()})
		}
		share[len(share)-1].Groups = append(share[len(share)-1].Groups, g.Index)
	}
	return share
}

// Only returns a table that has just the row groups of a share. Its resident columns are its own.
func (t *Table) Only(share Share) (*Table, error) {
	files := make(map[string]*File, len(t.Files))
	for _, f := range t.Files {
		files[f.Path] = f
	}
	only := &Table{Key: fmt.Sprint(share), footers: t.footers}
	for _, shared := range share {
		f := *files[shared.Path]
		if f.info.Size() != shared.Size || f.info.ModTime().Unix() != shared.ModTime || slices.Max(shared.Groups) >= len(f.groupRows) {
			return nil, fmt.Errorf("%s: the file changed while the query ran, or is another file on this worker", f.Path)
		}
		f.groupRows = make([]int64, len(f.groupRows))
		for _, index := range shared.Groups {
			f.groupRows[index] = files[f.Path].groupRows[index]
		}
		only.Files = append(only.Files, &f)
	}
	return only, nil
}

// OpenShare opens local files for a client whose working directory is folder.
func (c *Footers) OpenShare(ctx context.Context, folder string, share Share) (*Table, error) {
	var paths []string
	for _, shared := range share {
		paths = append(paths, shared.Path)
	}
	t := &Table{footers: c}
	if err := t.read(ctx, localFS{folder}, paths); err != nil {
		return nil, err
	} else if err := t.Err(); err != nil {
		return nil, fmt.Errorf("%w; workers must see the client's files at the same paths", err)
	}
	return t.Only(share)
}

// IsLocal reports whether every file can be found by its path.
func (t *Table) IsLocal() bool {
	return !slices.ContainsFunc(t.Files, func(f *File) bool {
		_, local := f.fsys.(localFS)
		return !local
	})
}
