// Package localpath holds the rules for paths that readers and writers of data share.
package localpath

import (
	"fmt"
	"regexp"
	"strings"
)

var url = regexp.MustCompile(`^[A-Za-z][-+.A-Za-z0-9]+://`)

// CheckInput refuses a URL, by its text alone.
func CheckInput(path string) error {
	if url.MatchString(path) {
		return fmt.Errorf("%s: only local paths can be read; from Go, give other storage to "+
			"runtime.ParquetFS as an fs.FS, or to runtime.ParquetReader as an io.ReaderAt", path)
	}
	return nil
}

// CheckOutput is CheckInput for a path to write to.
func CheckOutput(path string) error {
	if url.MatchString(path) {
		return fmt.Errorf("%s: only local paths can be written; from Go, Query.Write takes any io.Writer", path)
	}
	return nil
}

// IsHidden reports whether a name is of the kind that writers give to markers and unfinished files.
// A partition's key may start with an underscore.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}
