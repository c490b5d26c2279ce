package recommend

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

type (
	user struct {
		ID        UserID
		Embedding [4]float32
	}
	item struct {
		ID        ItemID
		Embedding [4]float32
		Listing   ItemListing
	}
	pair struct {
		UserID UserID
		ItemID ItemID
	}
	// written is for another reader than gqc's.
	written struct {
		UserID  int64   `parquet:"user_id"`
		ItemID  int64   `parquet:"item_id"`
		Listing listing `parquet:"listing"`
		Score   float64 `parquet:"score"`
	}
	listing struct {
		Title string   `parquet:"title"`
		Tags  []string `parquet:"tags,list"`
	}
)

func embeddingOf(n int) [4]float32 {
	return [4]float32{float32(n % 2), float32(n % 3), float32(n % 5), float32(n%7 - 3)}
}

// score is what testdata/model.txt says.
func score(a, b [4]float32) float64 {
	var product, squares float64
	for i := range a {
		product += float64(a[i] * b[i])
		squares += float64((a[i] - b[i]) * (a[i] - b[i]))
	}
	switch {
	case product <= 10.5:
		return 0.25
	case math.Sqrt(squares) <= 2.5:
		return 1
	}
	return 0.5
}

func TestTheBestPairsAreWrittenInOrder(t *testing.T) {
	var users []user
	var items []item
	for n := range 40 {
		users = append(users, user{UserID(n), embeddingOf(n)})
		items = append(items, item{ItemID(100 + n), embeddingOf(11 * n), ItemListing{fmt.Sprint("item ", n), []string{"new", "sale"}[:n%3]}})
	}
	var pairs []pair
	var want []written
	for _, u := range users {
		for _, i := range items {
			pairs = append(pairs, pair{u.ID, i.ID})
			want = append(want, written{int64(u.ID), int64(i.ID), listing(i.Listing), score(u.Embedding, i.Embedding)})
		}
	}
	slices.SortStableFunc(want, func(a, b written) int { return cmp.Compare(b.Score, a.Score) })
	const count = 500

	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		engine, err := runtime.Open(options)
		if err != nil {
			t.Fatal(err)
		}
		defer engine.Close()
		q := New(engine, Tables{Pairs: runtime.Slice(pairs), Users: runtime.Slice(users), Items: runtime.Slice(items)})
		path := filepath.Join(t.TempDir(), "best.parquet")
		if err := WriteBest(t.Context(), q, "testdata/model.txt", count, path); err != nil {
			t.Fatal(err)
		}
		got, err := parquet.ReadFile[written](path)
		if err != nil || !reflect.DeepEqual(got, want[:count]) {
			t.Errorf("the file has %.500s, %v", fmt.Sprint(got), err)
		}
	})
}
