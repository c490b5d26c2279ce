package commit

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// In these tests a data file holds one word, such as "old" or "new".

func TestMain(m *testing.M) {
	syncFolder = func(string) error { return nil } // a kill loses nothing that is not synced, and these tests make thousands of swaps
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// job is a write of some files, each named by its partition.
type job struct {
	mode  Mode
	keys  string
	files string
}

func (j job) stage(t *testing.T, root, word string) (*Write, []File, error) {
	options := Options{Mode: j.mode, IsForeign: func(fs.File) (bool, error) { return false, nil }}
	for _, name := range strings.Fields(j.keys) {
		options.Keys = append(options.Keys, Key{name, func(text string) string { return strings.TrimPrefix(text, "0") }})
	}
	w, err := Begin(t.Context(), root, options)
	if err != nil {
		return nil, nil, err
	}
	var files []File
	for i, partition := range strings.Fields(j.files) {
		files = append(files, File{Name: strconv.Itoa(i) + ".tmp", Partition: partition})
		if err := os.WriteFile(filepath.Join(w.Stage(), files[i].Name), []byte(word), 0o666); err != nil {
			return nil, nil, err
		}
	}
	return w, files, nil
}

func (j job) run(t *testing.T, root, word string) error {
	w, files, err := j.stage(t, root, word)
	if err != nil {
		return err
	}
	defer w.Discard()
	return w.Commit(t.Context(), files)
}

// read returns the words that our own reader finds, each after its folder.
func read(root, folder string) (string, error) {
	fsys := os.DirFS(root)
	words, err := Read(fsys, func(v *View) ([]string, error) { return readFolder(v, fsys, folder) })
	slices.Sort(words)
	return strings.Join(words, " "), err
}

func readFolder(v *View, fsys fs.FS, folder string) (words []string, err error) {
	entries, err := v.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case strings.ContainsAny(entry.Name()[:1], "._"):
		case entry.IsDir():
			below, err := readFolder(v, fsys, name)
			if err != nil {
				return nil, err
			}
			words = append(words, below...)
		case path.Ext(name) == ".parquet":
			word, err := fs.ReadFile(fsys, v.Stored(name))
			if err != nil {
				return nil, err
			}
			words = append(words, folder+":"+string(word))
		}
	}
	return words, nil
}

func mustRead(t *testing.T, root string) string {
	t.Helper()
	words, err := read(root, ".")
	must(t, err)
	return words
}

// tree returns the contents of all files, hidden ones too.
func tree(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		contents, err := os.ReadFile(filepath.Join(root, name))
		files[name] = string(contents)
		return err
	}))
	return files
}

// glob is what a reader of **/*.parquet finds. It is stopped if one of the files is a marker.
func glob(t *testing.T, root string) (found string, stopped bool) {
	var words []string
	for name, word := range tree(t, root) {
		switch {
		case path.Ext(name) != ".parquet":
		case word == markerText:
			stopped = true
		default:
			words = append(words, path.Dir(name)+":"+word)
		}
	}
	slices.Sort(words)
	return strings.Join(words, " "), stopped
}

type scenario struct {
	first, second job
	want          string // after both
}

var scenarios = map[string]scenario{
	"no partitions":   {job{Replace, "", ". ."}, job{Replace, "", ". . ."}, ".:new .:new .:new"},
	"some partitions": {job{Replace, "k", "k=1 k=1 k=2 k=3"}, job{Replace, "k", "k=1 k=2 k=2 k=4"}, "k=1:new k=2:new k=2:new k=3:old k=4:new"},
	"another layout":  {job{Replace, "k", "k=1 k=2"}, job{Overwrite, "a b", "a=1/b=1 a=2/b=1"}, "a=1/b=1:new a=2/b=1:new"},
	"appended":        {job{Replace, "k", "k=1"}, job{Append, "k", "k=1 k=2"}, "k=1:new k=1:old k=2:new"},
	"one new file":    {job{Replace, "k", "k=1"}, job{Replace, "k", "k=2"}, "k=1:old k=2:new"},
	"after no rows":   {job{Replace, "k", "."}, job{Append, "k", "k=1"}, "k=1:new"},
}

var usersFiles = []string{"notes.txt", ".git/HEAD", "k=1/report.xlsx", "k=1/_backup/x"}

// prepare makes the old data set, with a user's files in it.
func (s scenario) prepare(t *testing.T) (root, old string) {
	root = t.TempDir()
	must(t, s.first.run(t, root, "old"))
	for _, name := range usersFiles {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(root, name), []byte("mine"), 0o666))
	}
	return root, mustRead(t, root)
}

// checkInterrupted checks what a kill has left, and returns what our reader makes of it.
func (s scenario) checkInterrupted(t *testing.T, root, old string) string {
	t.Helper()
	stages, _ := filepath.Glob(filepath.Join(root, ".gqc-*.tmp"))
	for _, stage := range stages {
		must(t, os.RemoveAll(stage))
	}
	got := mustRead(t, root)
	if got != old && got != s.want {
		t.Errorf("our reader finds %q, which is neither %q nor %q", got, old, s.want)
	}
	files := tree(t, root)
	globbed, stopped := glob(t, root)
	if _, success := files[successName]; globbed != got && (!stopped || success) {
		t.Errorf("another reader finds %q, and not %q", globbed, got)
	}
	isPartOf := func(whole string) bool {
		return !slices.ContainsFunc(strings.Fields(globbed), func(word string) bool { return !strings.Contains(whole, word) })
	}
	if !isPartOf(old) && !isPartOf(s.want) {
		t.Errorf("both runs' files are visible: %q", globbed)
	}
	for _, name := range usersFiles {
		if files[name] != "mine" {
			t.Errorf("%s is lost", name)
		}
	}
	return got
}

// checkRecovery starts another write, which must keep what our reader has shown, and leave nothing behind.
func checkRecovery(t *testing.T, root, want string) {
	t.Helper()
	w, _, err := job{mode: Overwrite}.stage(t, root, "")
	must(t, err)
	w.Discard()
	if got, stopped := glob(t, root); got != want || stopped {
		t.Errorf("recovery gives %q, want %q; a marker is left: %t", got, want, stopped)
	}
	files := tree(t, root)
	for name := range files {
		if strings.Contains(name, ".gqc") || strings.Contains(name, "_gqc") || strings.Contains(name, "unfinished") {
			t.Errorf("recovery leaves %s", name)
		}
	}
	if _, ok := files[successName]; !ok {
		t.Errorf("recovery leaves no %s", successName)
	}
}

// atEachStep calls a function before each change to the file system that work makes.
func atEachStep(call func(step int) error, work func()) {
	defer func(before func() error) { beforeStep = before }(beforeStep)
	step := 0
	beforeStep = func() error {
		step++
		return call(step)
	}
	work()
}

// snapshots returns a copy of a folder from before each step of work. Each is what a kill would leave there.
func snapshots(t *testing.T, root string, work func()) (copies []string) {
	atEachStep(func(int) error {
		copies = append(copies, t.TempDir())
		return os.CopyFS(copies[len(copies)-1], os.DirFS(root))
	}, work)
	return copies
}

func TestAKillAtEachStepOfASwapAndOfItsRecovery(t *testing.T) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			root, old := s.prepare(t)
			outcomes := map[string]bool{}
			for _, killed := range snapshots(t, root, func() { must(t, s.second.run(t, root, "new")) }) {
				got := s.checkInterrupted(t, killed, old)
				outcomes[got] = true
				for _, killedAgain := range snapshots(t, killed, func() { checkRecovery(t, killed, got) }) {
					if again := s.checkInterrupted(t, killedAgain, old); again != got {
						t.Errorf("a kill during recovery turns %q into %q", got, again)
					}
					checkRecovery(t, killedAgain, got)
				}
			}
			if !outcomes[old] || !outcomes[s.want] {
				t.Errorf("the kills gave only %v", outcomes)
			}
			checkRecovery(t, root, s.want)
		})
	}
}

func TestOneNewFileStopsNoReader(t *testing.T) {
	s := scenarios["one new file"]
	root, _ := s.prepare(t)
	for step, killed := range snapshots(t, root, func() { must(t, s.second.run(t, root, "new")) }) {
		if _, stopped := glob(t, killed); stopped {
			t.Errorf("step %d stops other readers", step)
		}
	}
}

func TestARealKillAtEachStep(t *testing.T) {
	s := scenarios["some partitions"]
	if root := os.Getenv("KILLED_ROOT"); root != "" {
		atEachStep(func(step int) error {
			if strconv.Itoa(step) != os.Getenv("KILLED_STEP") {
				return nil
			}
			self, err := os.FindProcess(os.Getpid())
			must(t, errors.Join(err, self.Kill()))
			select {}
		}, func() { must(t, s.second.run(t, root, "new")) })
		return
	}
	for step, killed := 1, true; killed; step++ {
		root, old := s.prepare(t)
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "KILLED_ROOT="+root, "KILLED_STEP="+strconv.Itoa(step))
		out, err := child.CombinedOutput()
		killed = err != nil
		if killed && len(out) > 0 || !killed && step < 15 {
			t.Fatalf("step %d: %v: %s", step, err, out)
		}
		checkRecovery(t, root, s.checkInterrupted(t, root, old))
	}
}

func TestAFailureAtEachStepChangesNothingOrSaysSo(t *testing.T) {
	broken := errors.New("the disk is full")
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			for failing, err := 1, broken; err != nil; failing++ {
				root, _ := s.prepare(t)
				before := tree(t, root)
				atEachStep(func(step int) error {
					if step == failing {
						return broken
					}
					return nil
				}, func() { err = s.second.run(t, root, "new") })
				if err == nil || strings.Contains(err.Error(), "the new rows are in") {
					checkRecovery(t, root, s.want)
				} else if after := tree(t, root); !errors.Is(err, broken) || !maps.Equal(after, before) {
					t.Errorf("step %d: %v, and the folder holds %v", failing, err, after)
				}
			}
		})
	}
}

func TestAStageThatIsRemovedAtAnyStepLosesNothing(t *testing.T) {
	for name, s := range scenarios {
		for _, part := range []string{"", "0.tmp"} {
			t.Run(fmt.Sprint(name, " ", part), func(t *testing.T) {
				failures := 0
				for removal := 1; failures == removal-1; removal++ {
					root, _ := s.prepare(t)
					before := tree(t, root)
					w, files, err := s.second.stage(t, root, "new")
					must(t, err)
					atEachStep(func(step int) error {
						if step == removal {
							return os.RemoveAll(filepath.Join(w.Stage(), part))
						}
						return nil
					}, func() { err = w.Commit(t.Context(), files) })
					w.Discard()
					if err == nil { // the files had left it
						checkRecovery(t, root, s.want)
						continue
					}
					failures++
					if after := tree(t, root); !strings.Contains(err.Error(), "staging folder") || !maps.Equal(after, before) {
						t.Errorf("step %d: %v, and the folder holds %v", removal, err, after)
					}
				}
				if failures == 0 {
					t.Error("no write failed")
				}
			})
		}
	}
}

// halfDone returns a data set in which a kill has left the new files of k=1, and neither run's in k=2.
func halfDone(t *testing.T) (root, old string) {
	s := scenarios["some partitions"]
	root, old = s.prepare(t)
	for _, killed := range snapshots(t, root, func() { must(t, s.second.run(t, root, "new")) }) {
		if got, _ := glob(t, killed); got == "k=1:new k=3:old" {
			return killed, old
		}
	}
	t.Fatal("no step is half done")
	return "", ""
}

func TestAPartitionOfAHalfDoneSwapIsUsedAlone(t *testing.T) {
	root, _ := halfDone(t)
	if got, err := read(root, "k=2"); got != "k=2:old" || err != nil {
		t.Errorf("the partition reads as %q, %v", got, err)
	}

	copied := filepath.Join(t.TempDir(), "k=2")
	must(t, os.CopyFS(copied, os.DirFS(filepath.Join(root, "k=2"))))
	_, readErr := read(copied, ".")
	for _, err := range []error{readErr, job{Overwrite, "", "."}.run(t, copied, "inner")} {
		if err == nil || !strings.Contains(err.Error(), "interrupted") {
			t.Errorf("a copy without the flag gives %v", err)
		}
	}

	must(t, job{Append, "", "."}.run(t, filepath.Join(root, "k=2"), "inner"))
	if got, stopped := glob(t, root); got != "k=1:old k=1:old k=2:inner k=2:old k=3:old" || stopped {
		t.Errorf("a write to the partition leaves %q; a marker is left: %t", got, stopped)
	}
}

func TestRecoveryNeedsNoMarkers(t *testing.T) {
	root, old := halfDone(t)
	markers, _ := filepath.Glob(filepath.Join(root, "*", "part-unfinished-*"))
	stages, _ := filepath.Glob(filepath.Join(root, ".gqc-*.tmp"))
	for _, path := range append(markers, stages...) {
		must(t, os.RemoveAll(path))
	}
	checkRecovery(t, root, old)
}
