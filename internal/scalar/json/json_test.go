package json

import (
	standard "encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/internal/testkit/randomjson"
)

var (
	// These match all text on which the dialects differ, and some more.
	onlyOurs   = regexp.MustCompile(`(?i),\s*[]}]|nan|inf`)
	onlyTheirs = regexp.MustCompile(`(?i)\\ud[89a-f]`)
)

// sought pairs each path of a scan with its spelling in SQL.
var sought = map[Path]string{
	Root: "$", Root.Member("a"): "a", Root.Member("b"): "/b", Root.Member("a").Member("a"): "$.a.a", Root.Member("a").Element(1): "$.a[1]",
	Root.Element(0): "$[0]", Root.Element(2): "$[2]", Root.Element(1).Member("b"): "$[1].b", Root.Element(1).Element(0).Element(0): "$[1][0][0]",
	Root.Member(""): "/", Root.Member("a/b"): "/a~1b", Root.Member(`q"`): `$."q\""`, Root.Member("é"): "é",
	Root.Member("a longer key"): "a longer key", Root.Member("0"): "$.0", Root.Member("b").Member("a").Member("c"): "/b/a/c",
}

func FuzzDocument(f *testing.F) {
	source := randomjson.New(1)
	for range 50 {
		f.Add(source.Document(), source.Path(true))
		f.Add(source.Mutated(), source.Path(false))
	}
	f.Fuzz(checkDocument)
}

func TestRandomDocuments(t *testing.T) {
	source := randomjson.New(2)
	for range 2000 {
		doc := source.Document()
		if Check(doc) != Valid {
			t.Fatalf("%s is refused", doc)
		}
		checkDocument(t, doc, source.Path(true))
		checkDocument(t, source.Mutated(), source.Path(false))
	}
}

func checkDocument(t *testing.T, doc, path string) {
	walkAnyText(t, doc, path)
	var paths []Path
	for p := range sought {
		paths = append(paths, p)
	}
	places, verdict := Scan(doc, NewTable(paths), nil)
	isStandard := standard.Valid([]byte(doc))
	if verdict == Invalid && isStandard && !onlyTheirs.MatchString(doc) || verdict == Valid && !isStandard && !onlyOurs.MatchString(doc) {
		t.Fatalf("the verdict on %q is %d", doc, verdict)
	}
	if verdict != Valid {
		return
	}
	root := len(doc) - len(strings.TrimLeft(doc, " \t\r\n"))
	for i, p := range paths {
		if want := Find(doc, root, sought[p]); int(places[i])-1 != want {
			t.Fatalf("in %q a scan finds %s at %d, and a walk at %d", doc, p, int(places[i])-1, want)
		}
	}
	if end := End(doc, root); end != len(strings.TrimRight(doc, " \t\r\n")) {
		t.Fatalf("%q ends at %d", doc, end)
	}

	minified := string(AppendMinified(nil, doc, 0, 0))
	if again := string(AppendMinified(nil, string(AppendMinified(nil, minified, 0, Indented)), 0, 0)); again != minified {
		t.Fatalf("%q is minified as %q, and then as %q", doc, minified, again)
	}
	var want, got any
	if standard.Unmarshal([]byte(doc), &want) != nil || !utf8.ValidString(doc) {
		return
	}
	if err := standard.Unmarshal([]byte(minified), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%q is minified as %q", doc, minified)
	}
	if s, isString := want.(string); isString && (Unquote(minified) != s || string(AppendQuoted(nil, s)) != minified) {
		t.Fatalf("%q does not stand for %q", minified, s)
	}
}

// walkAnyText looks for panics, and for walks that would not end.
func walkAnyText(t *testing.T, s, path string) {
	for _, at := range []int{-1, 0, 1, len(s) / 2, len(s) - 1, len(s), len(s) + 9} {
		end, next := End(s, at), Next(s, at)
		if isInside := 0 <= at && at < len(s); isInside && (end <= at || end > len(s)) || next >= 0 && next < at {
			t.Fatalf("in %q from %d the end is %d, and the next is %d", s, at, end, next)
		}
		Length(s, at)
		Find(s, at, path)
		for _, style := range []int{0, Unquoted} {
			want := string(AppendMinified(nil, s, at, style))
			if from, to, ok := AsItStands(s, at, style); ok && s[from:to] != want {
				t.Fatalf("in %q from %d the value stands as %q, and is minified as %q", s, at, s[from:to], want)
			}
		}
	}
	KindOf(s)
	AppendDescendants(nil, s)
	AppendMinified(nil, s, 0, Indented|WithoutNulls)
	AppendPatched(nil, s, s[len(s)/2:], nil)
	AppendPatched(nil, s, s, nil)
	if quoted := string(AppendQuoted(nil, s)); Check(quoted) != Valid || Unquote(quoted) != s {
		t.Fatalf("%q is quoted as %q", s, quoted)
	}
}

func TestDepthIsLimited(t *testing.T) {
	nest := func(depth int) string {
		doc := "1"
		for i := range depth {
			doc = fmt.Sprintf([]string{"[%s]", `{"a":%s}`, "[0,%s]"}[i%3], doc)
		}
		return doc
	}
	mismatched := strings.TrimSuffix(nest(MaxDepth), "]") + "}"
	for doc, want := range map[string]int{nest(MaxDepth): Valid, nest(MaxDepth + 1): TooDeep, mismatched: Invalid} {
		if got := Check(doc); got != want {
			t.Errorf("the verdict on %.20s… of %d bytes is %d, want %d", doc, len(doc), got, want)
		}
	}
}

func TestAScanHeedsCancellation(t *testing.T) {
	done := make(chan struct{})
	close(done)
	doc := "[" + strings.Repeat("1,", 1<<20) + "1]"
	paths := NewTable([]Path{Root.Element(1 << 20)})
	if places, _ := Scan(doc, paths, nil); places[0] == 0 {
		t.Error("the last element is not found")
	}
	if places, _ := Scan(doc, paths, &text.Watch{Done: done}); places[0] != 0 {
		t.Error("a cancelled scan reaches the last element")
	}
}

func BenchmarkScan(b *testing.B) {
	const doc = `{"id":123456789,"type":"page_view","user":{"id":98765,"name":"Ada Lovelace","country":"GB"},"price":129.99,` +
		`"tags":["new","sale"],"url":"https://example.com/products/12345?ref=home","mobile":true}`
	paths := NewTable([]Path{Root.Member("type"), Root.Member("user").Member("country"), Root.Member("price")})
	b.SetBytes(int64(len(doc)))
	for b.Loop() {
		Scan(doc, paths, nil)
	}
}
