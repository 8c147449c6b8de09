package source

import "testing"

func TestAFilterForStoresSkipsOnlyCalls(t *testing.T) {
	stores := Filter{Identifier: "New", IsMember: true, SkipsCalls: true}
	for text, want := range map[string]bool{
		`errors.New("x")`:            false,
		`p.New().n = 1`:              false,
		`p.Newer = f`:                false,
		`p.New = f`:                  true,
		`p.New, q.New = q.New, f`:    true,
		`(p.New) = f`:                true,
		`set(&p.New)`:                true,
		`p.New.Set(f)`:               true,
		`Pool{New: f}`:               true,
		"p.\r\n\tNew = f":            true,
		`errors.New("x"); p.New = f`: true,
	} {
		if got := stores.isSpelledIn([]byte(text)); got != want {
			t.Errorf("%q passes: %t", text, got)
		}
	}
	if !(Filter{Identifier: "New", IsMember: true}).isSpelledIn([]byte("p.New()")) {
		t.Error("a filter for all uses skips a call")
	}
}
