package compiler

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// A folder of tables is local, or else is at a URL and is looked at through a tree. The tree is nil for a local one.

// openFolder lists a folder of tables. It refuses one that is itself a table with a log.
func openFolder(folder string) (tree fs.FS, entries []fs.DirEntry, err error) {
	if !localpath.IsURL(folder) {
		entries, err = os.ReadDir(folder)
		if err != nil {
			return nil, nil, err
		}
		return nil, entries, localpath.RefuseManaged(context.Background(), folder)
	}
	if err := localpath.CheckURL(folder); err != nil {
		return nil, nil, err
	}
	if localpath.RemoteFS == nil {
		return nil, nil, fmt.Errorf("%s: %w", localpath.Redact(folder), localpath.ErrNotLinked)
	}
	tree = localpath.RemoteFS(context.Background())
	entries, err = fs.ReadDir(tree, folder)
	for _, entry := range entries {
		if format := localpath.LogFormat(tree, folder, entry.Name()); format != "" {
			return nil, nil, localpath.ManagedError(format, folder)
		}
	}
	return tree, entries, err
}

func joinPath(folder, name string) string {
	if localpath.IsURL(folder) {
		return localpath.Join(folder, name)
	}
	return filepath.Join(folder, name)
}

// isFolder follows a link.
func isFolder(tree fs.FS, path string, entry fs.DirEntry) bool {
	if tree != nil {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// looksLikeParquet is false for what cannot be read: that is no table, and a query for it says so.
// Of remote files it opens only those with no suffix, since each takes a request.
func looksLikeParquet(tree fs.FS, path string) (isParquet bool) {
	if tree == nil {
		isParquet, _ = localpath.LooksLikeParquet(path)
		return isParquet
	}
	if filepath.Ext(path) != "" {
		return false
	}
	file, err := tree.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	isParquet, _ = localpath.HasParquetMagic(file)
	return isParquet
}
