package checksum

import (
	"testing"

	"github.com/zeroalloc/zeroalloc/examples/vec"
)

func TestDifferentInputsDiffer(t *testing.T) {
	inputs := map[string]func(*Sum){
		"nothing":   func(*Sum) {},
		"zero":      func(s *Sum) { s.AddInt(0) },
		"two zeros": func(s *Sum) { s.AddInt(0); s.AddInt(0) },
		"1, 2":      func(s *Sum) { s.AddVec(vec.Vec{X: 1, Y: 2}) },
		"2, 1":      func(s *Sum) { s.AddVec(vec.Vec{X: 2, Y: 1}) },
		"ab, c":     func(s *Sum) { s.AddText("ab"); s.AddText("c") },
		"a, bc":     func(s *Sum) { s.AddText("a"); s.AddText("bc") },
	}
	seen := map[Sum]string{}
	for name, add := range inputs {
		var s Sum
		add(&s)
		if other, ok := seen[s]; ok {
			t.Errorf("%q and %q have the same sum", name, other)
		}
		seen[s] = name
	}
}
