package golden

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/sqldriver"
)

// trained is what testdata/train.py writes.
type trained struct {
	Rows  [][6]*float64
	Cases []struct {
		File string
		// One is nil for a model with several outputs. Each has the rows of each class.
		One  []float64
		Each [][]float64
	}
	Wide struct {
		Row  []float64
		Want float64
	}
	folder string
}

func trainModels(t *testing.T) *trained {
	models := &trained{folder: answersFolder(t)}
	listing := filepath.Join(models.folder, "cases.json")
	if _, err := os.Stat(listing); err != nil {
		python := cmp.Or(os.Getenv("GQC_MODELS_PYTHON"), "python3")
		if err := exec.Command(python, "-c", "import xgboost, lightgbm").Run(); err != nil {
			testenv.Skip(t, fmt.Errorf("%s has no XGBoost and LightGBM: %w", python, err))
		}
		if output, err := exec.Command(python, "testdata/train.py", models.folder).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	text, err := os.ReadFile(listing)
	must(t, errors.Join(err, json.Unmarshal(text, models)))
	return models
}

func (m *trained) open(t *testing.T, options runtime.Options) *gqc.Context {
	type row struct{ A, B, C, D, E, F *float64 }
	var rows []row
	for _, x := range m.Rows {
		rows = append(rows, row{x[0], x[1], x[2], x[3], x[4], x[5]})
	}
	db := openTables(t, options)
	db.CreateTable("x", runtime.Slice(rows))
	must(t, db.AllowFolder(m.folder))
	return db
}

func (m *trained) read(t *testing.T, name string) []byte {
	contents, err := os.ReadFile(filepath.Join(m.folder, name))
	must(t, err)
	return contents
}

func expectClose(t *testing.T, db *gqc.Context, sql string, model *runtime.Model, want []float64, others ...any) {
	t.Helper()
	params := map[string]any{"model": model}
	if len(others) > 0 {
		params["n"] = others[0]
	}
	text, err := textOf(t, db, sql, params)
	got := strings.Fields(text)
	if err != nil || len(got) != len(want) {
		t.Fatalf("%s\n gives %d rows, %v", sql, len(got), err)
	}
	for i, spelled := range got {
		if x, _ := strconv.ParseFloat(spelled, 64); !(math.Abs(x-want[i]) <= 1e-5*max(1, math.Abs(want[i]))) {
			t.Fatalf("%s %v\n gives %v for row %d, and the library %v", sql, others, x, i, want[i])
		}
	}
}

const predictEachRow = "SELECT predict($model, a, b, c, d, e, f) FROM x"

func TestModelsPredictAsTheirLibrariesDo(t *testing.T) {
	models := trainModels(t)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := models.open(t, options)
		for _, c := range models.Cases {
			t.Run(c.File, func(t *testing.T) {
				model := runtime.ModelFile(filepath.Join(models.folder, c.File))
				if c.One != nil {
					expectClose(t, db, predictEachRow, model, c.One)
					expectClose(t, db, "SELECT predict($model, [a, b, c, d]::DOUBLE[], e, [f]) FROM x", model, c.One)
				}
				for class, want := range c.Each {
					const sql = "SELECT predict_all($model, a, b, c, d, e, f)[$n] FROM x"
					expectClose(t, db, sql, model, want, class+1)
					expectClose(t, db, sql, model, want, class-len(c.Each))
					expectClose(t, db, "SELECT list_extract(each, $n) FROM (SELECT predict_all($model, array_value(a::DOUBLE, b), c, d, e, f) AS each FROM x)", model, want, class+1)
				}
			})
		}
		features := strings.ReplaceAll(strings.Trim(fmt.Sprint(models.Wide.Row), "[]"), " ", " + 0 * c, ")
		wide := runtime.ModelFile(filepath.Join(models.folder, "wide.json"))
		expectClose(t, db, "SELECT predict($model, "+features+") FROM x LIMIT 1", wide, []float64{models.Wide.Want})
		expectClose(t, db, "SELECT predict($model, ["+features+"]) FROM x LIMIT 1", wide, []float64{models.Wide.Want})
	})
	t.Run("cpu", func(t *testing.T) {
		db := models.open(t, runtime.Options{Device: runtime.CPU})
		t.Run("as saved by editors", func(t *testing.T) { checkResaved(t, db, models) })
		t.Run("through database/sql", func(t *testing.T) {
			var got float64
			model := runtime.ModelFile(filepath.Join(models.folder, models.Cases[0].File))
			err := sqldriver.OpenDB(db).QueryRow(predictEachRow, sql.Named("model", model)).Scan(&got)
			if want := models.Cases[0].One[0]; err != nil || math.Abs(got-want) > 1e-5 {
				t.Errorf("it gives %v, %v, want %v", got, err, want)
			}
		})
		t.Run("refusals", func(t *testing.T) { checkModelRefusals(t, db, models) })
		t.Run("damage", func(t *testing.T) { checkDamagedModels(t, models) })
	})
	t.Run("gpu", func(t *testing.T) { checkRetraining(t, models) })
}

func checkResaved(t *testing.T, db *gqc.Context, models *trained) {
	for _, c := range models.Cases {
		contents := models.read(t, c.File)
		switch c.File {
		case "squared.json":
			var indented bytes.Buffer
			must(t, json.Indent(&indented, contents, "", "  "))
			contents = indented.Bytes()
		case "binary.txt":
		default:
			continue
		}
		model, err := runtime.ReadModel([]byte("\ufeff" + strings.ReplaceAll(string(contents), "\n", "\r\n") + "\r\n"))
		must(t, err)
		expectClose(t, db, predictEachRow, model, c.One)
	}
}

func checkModelRefusals(t *testing.T, db *gqc.Context, models *trained) {
	edited := func(name, old, with string) string {
		path := filepath.Join(t.TempDir(), name)
		must(t, db.AllowFolder(filepath.Dir(path)))
		must(t, os.WriteFile(path, bytes.Replace(models.read(t, name), []byte(old), []byte(with), 1), 0o666))
		return path
	}
	in := func(name string) string { return filepath.Join(models.folder, name) }
	const six = "SELECT predict('%s', a, b, c, d, e, f) FROM x"
	for _, c := range [][3]string{
		{"SELECT predict('%s', a, b) FROM x WHERE false", in("squared.json"), "squared.json takes 6 features, and is given 2"},
		{six, in("multiclass.txt"), "gives 4 values for each row, and predict one: write predict_all(...)"},
		{six, in("linear.txt"), "linear trees"},
		{six, in("linear.json"), `booster "gblinear"`},
		{six, in("vectors.json"), "several values in a leaf"},
		{six, in("cases.json"), "this is not a model"},
		{six, in("absent.json"), "absent.json"},
		{six, edited("squared.json", "reg:squarederror", "reg:other"), `XGBoost's objective "reg:other"`},
		{six, edited("binary.txt", "objective=binary", "objective=other"), `LightGBM's objective "other"`},
		{six, edited("binary.txt", "pandas_categorical:null", "pandas_categorical:[[10, 20]]"), "train it on their codes"},
		{"SELECT predict('%s', a, b, c, d, e, 'x' || f) FROM x", in("squared.json"), "feature 6 is a VARCHAR"},
		{"SELECT predict('%s', [a, b, c], d) FROM x", in("squared.json"), "more features than it takes, or fewer"},
		{"SELECT predict('%s', array_value(a, b), d) FROM x WHERE false", in("squared.json"), "takes 6 features, and is given 3"},
		{"SELECT predict('%s' || a, a) FROM x", "", "a model is the name of its file"},
		{"SELECT predict($m, a), $m || '%s' FROM x", "", "$m is used both as a model and as a value"},
	} {
		if _, err := textOf(t, db, fmt.Sprintf(c[0], c[1]), nil); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s with %s: %v, want %s", c[0], c[1], err, c[2])
		}
	}
	beyond := "SELECT count(predict_all($model, a, b, c, d, e, f)[n]) FROM x, (VALUES (0), (5), (-5), (NULL), (4)) v(n)"
	expectClose(t, db, beyond, runtime.ModelFile(in("multiclass.txt")), []float64{float64(len(models.Rows))})

	outside := filepath.Join(t.TempDir(), "model.json")
	must(t, os.WriteFile(outside, models.read(t, "squared.json"), 0o666))
	if _, err := textOf(t, db, fmt.Sprintf(six, outside), nil); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a model outside the allowed folders gives %v", err)
	}
	if _, err := textOf(t, db, predictEachRow, map[string]any{"model": outside}); !errors.Is(err, runtime.ErrParameter) {
		t.Errorf("a path as the parameter gives %v", err)
	}
}

func checkDamagedModels(t *testing.T, models *trained) {
	for _, name := range []string{"squared.json", "dart.ubj", "multiclass.txt"} {
		contents := models.read(t, name)
		end := cmp.Or(bytes.Index(contents, []byte("end of trees"))+1, len(contents))
		for length := 10; length < end; length += end / 50 {
			if _, err := runtime.ReadModel(contents[:length]); !errors.Is(err, runtime.ErrDamagedFile) {
				t.Errorf("the first %d bytes of %s give %v", length, name, err)
			}
		}
	}
}

// checkRetraining replaces a model's file, which must change the answers and compile nothing.
func checkRetraining(t *testing.T, models *trained) {
	db, path := models.open(t, testenv.GPU(t)), filepath.Join(t.TempDir(), "model")
	must(t, db.AllowFolder(filepath.Dir(path)))
	sql := fmt.Sprintf("SELECT predict('%s', a, b, c, d, e, f) FROM x", path)
	for i, c := range []int{0, len(models.Cases) - 1, 2} {
		must(t, os.WriteFile(path, models.read(t, models.Cases[c].File), 0o666))
		query, err := db.Query(t.Context(), sql, nil)
		must(t, err)
		var stats runtime.Stats
		must(t, query.Write(t.Context(), io.Discard, runtime.FormatCSV, runtime.WithStats(&stats)))
		if i > 0 && stats.CompileSeconds > 0 {
			t.Errorf("model %d compiled a kernel", i)
		}
		text, err := textOf(t, db, sql+" LIMIT 1", nil)
		if first, _ := strconv.ParseFloat(text, 64); err != nil || math.Abs(first-models.Cases[c].One[0]) > 1e-5 {
			t.Errorf("model %d gives %s, %v", i, text, err)
		}
	}
}
