package text

import "testing"

func TestNothingIsBuiltPastTheEndOfABuffer(t *testing.T) {
	const start = maxBuffer - 4
	buffer := make([]byte, start, start+64)
	for i, c := range []struct {
		build func() []byte
		want  string
	}{
		{func() []byte { return AppendConcat(buffer, "ab", "cd") }, "abcd"},
		{func() []byte { return AppendConcat(buffer, "ab", "cde") }, TooLong},
		{func() []byte { return AppendRepeated(buffer, "ab", 2) }, "abab"},
		{func() []byte { return AppendRepeated(buffer, "ab", 3) }, TooLong},
		{func() []byte { return AppendReplaced(buffer, "aba", "b", "cd") }, "acda"},
		{func() []byte { return AppendReplaced(buffer, "aba", "a", "cd") }, TooLong},
	} {
		if got := string(c.build()[start:]); got != c.want {
			t.Errorf("case %d gave %q, want %q", i, got, c.want)
		}
	}
}
