package golden

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/gqc-dev/gqc/fuse/sqlfunc"
)

func TestTheReferenceListsEveryFunction(t *testing.T) {
	page, err := os.ReadFile("../docs/sql.md")
	must(t, err)
	var listed []string
	for _, row := range regexp.MustCompile(`(?m)^\|.*`).FindAll(page, -1) {
		for _, name := range regexp.MustCompile("`(\\w+)`").FindAllSubmatch(row, -1) {
			listed = append(listed, string(name[1]))
		}
	}
	if slices.Sort(listed); !slices.Equal(listed, sqlfunc.Names()) {
		t.Errorf("docs/sql.md lists\n%v, and the functions are\n%v", listed, sqlfunc.Names())
	}
}
