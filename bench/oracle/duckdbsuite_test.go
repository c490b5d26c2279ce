package oracle

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// suiteCase is a query from DuckDB's own tests.
type suiteCase struct {
	Folder, File, SQL, Data, Want string
	Line                          int
	Ordered                       bool
	// Open says why another answer may be right too.
	Open string
}

var nestedFolders = regexp.MustCompile(`list|struct|map|nested|json`)

func readSuite(t *testing.T) (folder string, cases []suiteCase) {
	folder = testenv.Shared(t, "duckdb-suite")
	text, err := os.ReadFile(filepath.Join(folder, "cases.jsonl"))
	must(t, err)
	for line := range strings.Lines(string(text)) {
		var c suiteCase
		must(t, json.Unmarshal([]byte(line), &c))
		cases = append(cases, c)
	}
	return folder, cases
}

// A query may be refused, and none may get a wrong answer.
func TestDuckDBsOwnQueries(t *testing.T) {
	folder, cases := readSuite(t)
	contexts := map[string]*gqc.Context{}
	var asked, right [2]int // of the other folders, and of the nested ones
	for _, c := range cases {
		kind := len(nestedFolders.FindAllString(c.Folder, 1))
		if contexts[c.Data] == nil {
			contexts[c.Data] = openGQC(t, runtime.Options{Device: runtime.CPU, Timeout: 20 * time.Second})
			createSuiteTables(t, contexts[c.Data], filepath.Join(folder, "data", c.Data))
		}
		asked[kind]++
		got, err := answerOf(t, contexts[c.Data], c.SQL)
		if err != nil && !strings.Contains(err.Error(), "internal error") {
			t.Logf("%s is refused: %s\n%s", c.Folder, strings.Split(err.Error(), "\n")[0], c.SQL)
			continue
		}
		if err == nil {
			err = c.check(got)
		}
		if err == nil {
			right[kind]++
		} else if c.Open == "" {
			t.Errorf("%s:%d: %s\n%v", c.File, c.Line, c.SQL, err)
		}
	}
	t.Logf("right: %d of %d on nested data and JSON, and %d of %d others", right[1], asked[1], right[0], asked[0])
	if all := right[0] + right[1]; 10*all < 8*(asked[0]+asked[1]) {
		t.Errorf("only %d queries are right, which is under 80%%", all)
	}
	if 10*right[1] < 6*asked[1] {
		t.Errorf("only %d of %d queries on nested data and JSON are right", right[1], asked[1])
	}
}

// What is right on the CPU must be so on a GPU. The parts are for processes to share, since NVRTC scales poorly within one.
func TestTheGPUAnswersDuckDBsQueriesAsTheCPUDoes(t *testing.T) {
	const parts, simulatedOneIn = 12, 500
	folder, cases := readSuite(t)
	options := testenv.GPU(t)
	onCPU, onGPU := openGQC(t, runtime.Options{Device: runtime.CPU, Timeout: 20 * time.Second}), openGQC(t, options)
	for part := range parts {
		t.Run(fmt.Sprint("part-", part), func(t *testing.T) {
			right := 0
			for i := part; i < len(cases); i += parts {
				c := cases[i]
				if c.hasOtherRightAnswers() || i/parts%testenv.OneIn() != 0 || testenv.Sampled(options) && i%simulatedOneIn != 0 {
					continue
				}
				if c.run(t, onCPU, folder) != nil {
					continue
				}
				if err := c.run(t, onGPU, folder); err != nil {
					t.Errorf("%s:%d: %s\n%v", c.File, c.Line, c.SQL, err)
					continue
				}
				right++
			}
			t.Logf("%d are right on both", right)
		})
	}
}

// tiedFiles have frames of rows whose ORDER BY ties. The CPU happens to break those as DuckDB does, and a GPU need not.
var tiedFiles = []string{"test/sql/window/test_cume_dist_orderby.test"}

func (c suiteCase) hasOtherRightAnswers() bool {
	return c.Open != "" || slices.Contains(tiedFiles, c.File)
}

// run replaces any tables that have the names of the case's own.
func (c suiteCase) run(t *testing.T, db *gqc.Context, folder string) error {
	createSuiteTables(t, db, filepath.Join(folder, "data", c.Data))
	got, err := answerOf(t, db, c.SQL)
	if err != nil {
		return err
	}
	return c.check(got)
}

func createSuiteTables(t *testing.T, db *gqc.Context, folder string) {
	files, err := filepath.Glob(filepath.Join(folder, "*.parquet"))
	must(t, err)
	for _, file := range files {
		db.CreateTable(strings.TrimSuffix(filepath.Base(file), ".parquet"), runtime.Parquet(file))
	}
}

func answerOf(t *testing.T, db *gqc.Context, sql string) (answer.Answer, error) {
	query, err := db.Query(t.Context(), sql, nil)
	if err != nil {
		return answer.Answer{}, err
	}
	return answer.Of(t.Context(), query)
}

func (c suiteCase) check(got answer.Answer) error {
	want := answer.Answer{Types: got.Types, Rows: answer.Rows(c.Want)}
	if !c.Ordered {
		slices.Sort(got.Rows)
		slices.Sort(want.Rows)
	}
	return got.Check(want)
}
