package machine

import "testing"

func TestNames(t *testing.T) {
	for _, c := range []struct{ symbol, prefix, local, kind string }{
		{"main.main", "main", "main", ""},
		{"runtime.link/api.F", "runtime.link/api", "F", ""},
		{"a.com/b%2ev2.T.M", "a.com/b%2ev2", "T.M", ""},
		{"a.com/b.(*T).M", "a.com/b", "T.M", ""},
		{"a.com/b.(*T[go.shape.*c.com/d.U]).M", "a.com/b", "T.M", ""},
		{"b.F[map[string][]c.com/d.U,func(int)]", "b", "F", ""},
		{`b.F[struct { X int "a:\"]\"" }].func1`, "b", "F.func1", "literal"},
		{`b.F[struct { X int "\\" }].func1`, "b", "F.func1", "literal"},
		{"b.T.M-fm", "b", "T.M-fm", ""},
		{"b.Vec2.Dot3", "b", "Vec2.Dot3", ""},
		{"b.func1", "b", "func1", ""},
		{"b.T.range1", "b", "T.range1", ""},
		{"b.init.0", "b", "init.0", ""},
		{"b.map.init.0", "b", "map.init.0", ""},
		{"b.init.func1", "b", "init.func1", "literal"},
		{"b.init.0.func1", "b", "init.0.func1", "literal"},
		{"b.F.func2.1", "b", "F.func2.1", "literal"},
		{"b.F.(*T).M.func1", "b", "F.T.M.func1", "literal"},
		{"b.F-range1", "b", "F-range1", "literal"},
		{"b.F.func1-range2-range3", "b", "F.func1-range2-range3", "literal"},
		{"b.F.gowrap1", "b", "F.gowrap1", "statement"},
		{"b.(*T).M.func1.deferwrap2", "b", "T.M.func1.deferwrap2", "statement"},
	} {
		if got := packagePrefix(c.symbol); got != c.prefix {
			t.Errorf("packagePrefix(%s) = %s, want %s", c.symbol, got, c.prefix)
		}
		if got := localName(c.symbol); got != c.local {
			t.Errorf("localName(%s) = %s, want %s", c.symbol, got, c.local)
		}
		if got := isLiteral(c.symbol); got != (c.kind == "literal") {
			t.Errorf("isLiteral(%s) = %t", c.symbol, got)
		}
		if got := isStatementWrapper(c.symbol); got != (c.kind == "statement") {
			t.Errorf("isStatementWrapper(%s) = %t", c.symbol, got)
		}
	}
}
