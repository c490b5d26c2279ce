package text

import (
	"strings"
	"testing"
)

func TestNothingIsBuiltPastTheLimit(t *testing.T) {
	const earlier = "another row's string"
	long := strings.Repeat("x", MaxSize-2)
	for i, c := range []struct {
		built []byte
		want  string
	}{
		{AppendConcat([]byte(earlier), long, "cd"), long + "cd"},
		{AppendConcat([]byte(earlier), long, "cde"), long + "cde"},
		{AppendConcat([]byte(earlier), string(make([]byte, MaxJoinedSize)), "x"), TooLong},
		{AppendRepeated([]byte(earlier), "xx", MaxSize/2), long + "xx"},
		{AppendRepeated([]byte(earlier), "xx", MaxSize/2+1), TooLong},
		{AppendReplaced([]byte(earlier), long+"b", "b", "cd"), long + "cd"},
		{AppendReplaced([]byte(earlier), long+"b", "b", "cde"), TooLong},
	} {
		if got := string(c.built); got != earlier+c.want {
			t.Errorf("case %d gave %d bytes, want %d", i, len(got), len(earlier+c.want))
		}
	}
}
