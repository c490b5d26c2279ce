package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/internal/scalar/forest"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/model"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Model is a trained model of XGBoost's or LightGBM's, as the value of a parameter that predict takes.
// Any number of goroutines may use it at once.
type Model struct {
	trees func() (forest.Model, error)
	name  string
}

// ReadModel takes the contents of a model's file: XGBoost's JSON or UBJSON, or LightGBM's text.
func ReadModel(contents []byte) (*Model, error) {
	trees, err := model.Read(contents)
	if err != nil {
		return nil, err
	}
	return &Model{func() (forest.Model, error) { return trees, nil }, "the model"}, nil
}

// ModelFile is the model in a file. That is read for the first query, and again for one that finds it changed.
func ModelFile(path string) *Model { return modelIn(store.Local(""), path) }

// ModelFileWithin is ModelFile for a path that is not trusted, as ParquetWithin is for Parquet.
func ModelFileWithin(folders []string, path string) *Model {
	return modelIn(store.Confined("", slices.Clone(folders)), path)
}

func modelIn(files *store.Store, path string) *Model {
	return &Model{(&modelFile{files: files, path: path}).latest, path}
}

// modelFile remembers the trees of a file's latest version.
type modelFile struct {
	files *store.Store
	path  string

	mu      sync.Mutex
	version store.Version
	trees   forest.Model
}

func (f *modelFile) latest() (forest.Model, error) {
	if err := localpath.CheckInput(f.path); err != nil {
		return "", err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	file, err := f.files.OpenLatest(context.Background(), filepath.ToSlash(f.path), &memory.Ledger{Limit: model.MaxBytes})
	if err != nil {
		return "", err
	}
	defer file.Close()
	if f.trees != "" && f.version.IsSame(file.Object.Version) {
		return f.trees, nil
	}
	if file.Size() > model.MaxBytes {
		return "", fmt.Errorf("%s: a model has at most %d MiB", f.path, model.MaxBytes>>20)
	}
	contents := make([]byte, file.Size())
	if err := cmp.Or(file.Read(contents, 0), file.Check()); err != nil {
		return "", err
	}
	trees, err := model.Read(contents)
	if err != nil {
		return "", fmt.Errorf("%s: %w", f.path, err)
	}
	f.version, f.trees = file.Object.Version, trees
	return trees, nil
}

// bindModel checks that a model suits the query's use of it.
func bindModel(use ir.ModelUse, given any) (ir.Datum, error) {
	plain, _ := govalue.Plain(given) // nil on an error
	m, _ := plain.(Model)
	if m.trees == nil {
		return ir.Datum{}, errors.New("it is a model, so give it runtime.ModelFile or runtime.ReadModel")
	}
	trees, err := m.trees()
	if err != nil {
		return ir.Datum{}, err
	}
	if features := trees.Header(forest.FeaturesAt); features != use.Features && use.Features != ir.AnyFeatures {
		return ir.Datum{}, fmt.Errorf("%s takes %d features, and is given %d", m.name, features, use.Features)
	}
	if outputs := trees.Header(forest.OutputsAt); use.OneValue && outputs > 1 && forest.Link(trees.Header(forest.LinkAt)) != forest.BestClass {
		return ir.Datum{}, fmt.Errorf("%s gives %d values for each row, and predict one: write predict_all(...)", m.name, outputs)
	}
	return ir.Datum{Const: ir.StrConst(string(trees))}, nil
}
