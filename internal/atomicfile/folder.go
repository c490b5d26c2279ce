package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ReplaceFolder moves a folder to a path, and removes the one that was there. That is one step
// where the file system can exchange two names. Elsewhere the path is empty for a moment.
func ReplaceFolder(from, to string) error {
	old, err := os.Stat(to)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		return os.Rename(from, to)
	} else if err != nil {
		return err
	}
	_ = os.Chmod(from, old.Mode()) // some file systems have no modes
	if exchange(from, to) == nil {
		return os.RemoveAll(from)
	}
	aside := HiddenIn(filepath.Dir(to))
	if err := os.Rename(to, aside); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return errors.Join(err, os.Rename(aside, to))
	}
	return os.RemoveAll(aside)
}
