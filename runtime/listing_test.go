package runtime_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

// fileOfID returns a file of one row.
func fileOfID(t *testing.T, id int) []byte { return encode(t, sales(id, 1)...) }

// enterFolderOf makes a new folder of files the working directory. links maps each link to its target.
func enterFolderOf(t *testing.T, files map[string][]byte, links map[string]string) {
	t.Helper()
	t.Chdir(folderOf(t, files))
	for link, target := range links {
		must(t, os.MkdirAll(filepath.Dir(link), 0o777))
		must(t, os.Symlink(target, link))
	}
}

func openOnCPU(t *testing.T, paths ...string) *gqc.Context {
	t.Helper()
	return open(t, runtime.Options{Device: runtime.CPU}, paths...)
}

// expectIDs checks the rows of each pattern, in the working directory: as a path, a confined path and in an fs.FS.
// What is wanted may be a part of an error instead, after an exclamation mark.
func expectIDs(t *testing.T, wanted map[string]string) {
	t.Helper()
	db := openOnCPU(t)
	for patterns, want := range wanted {
		paths := strings.Split(patterns, " + ")
		for kind, source := range map[string]runtime.Source{
			"path": runtime.Parquet(paths...), "confined": runtime.ParquetWithin([]string{"."}, paths...), "FS": runtime.ParquetFS(os.DirFS("."), paths...),
		} {
			db.CreateTable("t", source)
			got, _, err := try(t, db, "SELECT id FROM t ORDER BY id")
			problem, fails := strings.CutPrefix(want, "!")
			if fails && (err == nil || !strings.Contains(err.Error(), problem)) || !fails && (err != nil || got != want) {
				t.Errorf("the %s %s gave %q, %v; want %s", kind, patterns, got, err, want)
			}
		}
	}
}

func TestManagedTablesAreNotReadAsPlainFiles(t *testing.T) {
	for format, log := range map[string]string{"Delta": "_delta_log/0.json", "Iceberg": "metadata/v1.metadata.json", "Hudi": ".hoodie/hoodie.properties"} {
		enterFolderOf(t, map[string][]byte{
			"lake/table/" + log: nil, "lake/table/data/k=1/dead.parquet": fileOfID(t, 1), "lake/plain/2024.parquet": fileOfID(t, 2),
			"lake/plain/metadata/notes.json": nil,
		}, map[string]string{"inside": "lake/table/data", "folders/a": "../lake/table/data", "files/a.parquet": "../lake/table/data/k=1/dead.parquet"})
		refused := "!" + format + " table"
		expectIDs(t, map[string]string{
			"lake/table + lake/plain": refused, "lake/table/data/k=1": refused, "lake/table/**/*.parquet": refused, "lake/table/data/*/dead.parquet": refused,
			"lake": refused, "lake/**": refused, "*/*/data/k=1/dead.parquet": refused, "lake/{plain,table}/data/*/*": refused,
			"folders": refused, "files": refused, "files/*.parquet": refused,
			"lake/table/data/k=1/dead.parquet": "1", "lake/plain": "2", "lake/*/2024.parquet": "2",
		})
		_, _, err := try(t, openOnCPU(t, "inside"), "FROM t")
		wantError(t, err, format)
		_, _, err = declared(t, openOnCPU(t).Engine(), runtime.Parquet("lake"), "id BIGINT, k INTEGER", "SELECT id FROM t WHERE k = 2", nil)
		wantError(t, err, format)
		for _, folder := range []string{"lake/table", "inside"} {
			_, err = compiler.NewSources([]string{folder}, nil)
			wantError(t, err, format)
		}
	}
}

func TestWhichFilesOfAFolderAreData(t *testing.T) {
	enterFolderOf(t, map[string][]byte{
		"all/000000_0": fileOfID(t, 1), "all/a.parq": fileOfID(t, 2), "all/b.PQ": fileOfID(t, 3), "all/part-0.c000": fileOfID(t, 4), "all/export": fileOfID(t, 5),
		"all/000001_0": nil, "all/k_$folder$": nil, "all/_$folder$": nil,
		"notes/a.parquet": fileOfID(t, 1), "notes/README": notParquet, "notes/empty": nil, "notes/a.csv": []byte("PARENT_ID,PAR1\n"),
		"copied/a.parquet": fileOfID(t, 1), "copied/a.parquet.bak": fileOfID(t, 2),
		"cut/a.parquet": fileOfID(t, 1), "cut/export": fileOfID(t, 2)[:100],
		"mixed/000000_0": fileOfID(t, 1), "mixed/000001_0": []byte("ORC, which is another format"),
	}, nil)
	expectIDs(t, map[string]string{
		"all": "1 2 3 4 5", "all/*": "1 2 3 4 5", "notes": "1", "notes/*": "!not a Parquet file",
		"copied": "!a.parquet.bak is a Parquet file with an unusual suffix", "copied/*": "!ambiguous",
		"copied/*.parquet": "1", "copied/*.bak": "2", "copied/a.parquet.bak": "2",
		"cut": "!cut short", "mixed": "!000001_0: not a Parquet file",
	})
	sources, err := compiler.NewSources([]string{"all", "notes"}, nil)
	must(t, err)
	db := openOnCPU(t)
	for name, source := range sources {
		db.CreateTable(name, source)
	}
	expect(t, db, `SELECT "000000_0".id, a.id, b.id, "part-0".id, export.id FROM "000000_0", a, b, "part-0", export`, "1,1,3,4,5")
	if len(sources) != 5 {
		t.Errorf("the tables are %v", sources)
	}
	_, err = compiler.NewSources([]string{"copied"}, nil)
	wantError(t, err, "a.parquet.bak", "ambiguous")
}

func TestAFileThatLinksReachTwiceCountsOnce(t *testing.T) {
	links := map[string]string{
		"t/a-latest": "day=2", "t/day=1/again.parquet": "0.parquet", "t/day=1/up": "..", "t/day=3": "../store", "t/current": "../store",
		"farm/a.parquet": "../store/0.parquet", "farm/b.parquet": "../store/0.parquet", "farm/dangling": "nowhere",
	}
	// Each level has two links to the next, so there are a billion paths to the last.
	const levels = 30
	for level := range levels {
		links[fmt.Sprintf("deep/%d/a", level)] = fmt.Sprint("../", level+1)
		links[fmt.Sprintf("deep/%d/b", level)] = fmt.Sprint("../", level+1)
	}
	enterFolderOf(t, map[string][]byte{
		"t/day=1/0.parquet": fileOfID(t, 1), "t/day=2/0.parquet": fileOfID(t, 2), "store/0.parquet": fileOfID(t, 3), "hard/a.parquet": fileOfID(t, 4),
		fmt.Sprintf("deep/%d/0.parquet", levels): fileOfID(t, 5),
	}, links)
	must(t, os.Link("hard/a.parquet", "hard/b.parquet"))
	must(t, os.Symlink("a.parquet", "hard/c.parquet"))
	expectIDs(t, map[string]string{
		"t": "1 2 3", "t/**/*.parquet": "1 2 3", "t/*/*.parquet": "1 2 3", "farm": "3", "hard": "4 4",
		"t/day=2 + t/a-latest": "2", "farm/a.parquet + store/0.parquet": "3", "store/0.parquet + store/0.parquet": "3 3",
	})
	expect(t, openOnCPU(t, "deep/0"), "SELECT id FROM t", "5")
	db := openOnCPU(t, "t")
	expect(t, db, "SELECT id, day FROM t ORDER BY id", "1,1 2,2 3,3")
	got, _, err := declared(t, db.Engine(), runtime.Parquet("t"), "id BIGINT, day INTEGER", "SELECT id FROM t WHERE day IS NULL OR day = 1", nil)
	if err != nil || got != "1" {
		t.Errorf("with the links' folders pruned, the rows are %q, %v", got, err)
	}
}

func TestAPathThatExistsIsNotAPattern(t *testing.T) {
	enterFolderOf(t, map[string][]byte{
		"x/{2024}/p.parquet": fileOfID(t, 1), "x/2024/p.parquet": fileOfID(t, 2), "x/2025/p.parquet": fileOfID(t, 3),
		"y/a[1]/p.parquet": fileOfID(t, 4), "y/a1/p.parquet": fileOfID(t, 5), "y/a[1].parquet": fileOfID(t, 6), "y/a1.parquet": fileOfID(t, 7),
		"z/r{1}-a.parquet": fileOfID(t, 8), "z/r1-a.parquet": fileOfID(t, 9), "z/open{/p.parquet": fileOfID(t, 10),
	}, nil)
	expectIDs(t, map[string]string{
		"x/{2024}": "1", "x/{2024}/*.parquet": "1", "*/{2024}/*.parquet": "1", "x/{2025}/*.parquet": "3", "x/{2024,2025}/*.parquet": "2 3",
		"y/a[1]/*.parquet": "4", "y/a[1].parquet": "6", "y/a[12].parquet": "7", `y/a\[1\]/*.parquet`: "4", "{x/2025,y/a1}/p.parquet": "3 5",
		"z/r{1}-*.parquet": "8", "z/r{1,2}-*.parquet": "9", "z/open{/*": "10", "x/202{4,{5,6}}/?.parquet": "2 3",
		"x/[/*.parquet": "!syntax error", "x/*": "!no Parquet files match", "w/*": "!no Parquet files match",
	})
}

func TestAGlobMaySpellOutAHiddenName(t *testing.T) {
	enterFolderOf(t, map[string][]byte{
		"o/_stage1.parquet": fileOfID(t, 1), "o/_stage2.parquet": fileOfID(t, 2), "o/final.parquet": fileOfID(t, 3), "o/.x.parquet": fileOfID(t, 4),
		"o/_old/a.parquet": fileOfID(t, 5), "o/_SUCCESS": nil, "o/_$folder$": nil, "o/_metadata": fileOfID(t, 6),
	}, nil)
	expectIDs(t, map[string]string{
		"o/_stage*.parquet": "1 2", "o/_*": "1 2", "**/_stage?.parquet": "1 2", "o/{_stage1,final}*": "1 3", "o/.*.parquet": "4", "o/_o*/*": "5",
		"o": "3", "o/*.parquet": "3", "o/**": "3",
	})
}

// watchedFS calls a function before it lists each folder.
type watchedFS struct {
	fstest.MapFS
	before func(folder string)
}

func (w watchedFS) ReadDir(folder string) ([]fs.DirEntry, error) {
	w.before(folder)
	return w.MapFS.ReadDir(folder)
}

func TestAnAppendBetweenTheListingsOfTwoFoldersIsSeenWhole(t *testing.T) {
	files := fstest.MapFS{"t/a/old.parquet": {Data: fileOfID(t, 1)}, "t/b/old.parquet": {Data: fileOfID(t, 2)}}
	appendRows := func(folder string) {
		if folder == "t/b" {
			files["t/a/part-00000-abcdefgh.parquet"] = &fstest.MapFile{Data: fileOfID(t, 3)}
			files["t/b/part-00000-abcdefgh.parquet"] = &fstest.MapFile{Data: fileOfID(t, 4)}
		}
	}
	db := openOnCPU(t)
	db.CreateTable("t", runtime.ParquetFS(watchedFS{files, appendRows}, "t"))
	expect(t, db, "SELECT id FROM t ORDER BY id", "1 2 3 4")
}
