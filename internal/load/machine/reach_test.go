package machine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/machine"
)

func TestReachFromMain(t *testing.T) {
	p := load(t, game)
	r := p.Reach(p.Build.Packages, nil)
	for name, want := range map[string]bool{
		"main.main":                  true,
		"main.reachedByInit":         true,
		"main.reachedByValue":        true,
		"main.unreached":             false,
		shapes + ".NeverCalled":      false,
		shapes + ".(*Square).Area":   true,
		shapes + ".(*Square).Scale":  false, // in an interface, but no method like it is called
		shapes + ".(*Box[int]).Area": true,
		shapes + ".Plot.Area":        false,
		shapes + ".Unused.Area":      false,
	} {
		if got := r.Holds(funcNamed(t, p, name)); got != want {
			t.Errorf("Holds(%s) = %t", name, got)
		}
	}
	for name, want := range map[string]bool{"Square": true, "Box": true, "Unused": false} {
		if got := r.IsDynamic(shapes, name); got != want {
			t.Errorf("IsDynamic(%s) = %t", name, got)
		}
	}
	if !r.IsClosed() || r.IsLibrary(p.Build.Package(shapes)) || r.CallsByName("Area") {
		t.Errorf("closed %t, calls by name %t", r.IsClosed(), r.CallsByName("Area"))
	}
}

func TestReachWithMarks(t *testing.T) {
	p := load(t, game)
	for name, closed := range map[string]bool{
		"main.reachedByInit":    true,
		shapes + ".NewSquare":   true, // only inlined
		shapes + ".NeverCalled": false,
	} {
		f := funcNamed(t, p, name)
		r := p.Reach(p.Build.Packages, []*machine.Func{f})
		if !r.Holds(f) || r.IsClosed() != closed || r.IsDynamic(shapes, "Unused") == closed {
			t.Errorf("marking %s: holds %t, closed %t", name, r.Holds(f), r.IsClosed())
		}
	}
}

func TestReachOfLibrary(t *testing.T) {
	p := load(t, shapes)
	r := p.Reach(p.Build.Packages, nil)
	if r.IsClosed() || !r.IsLibrary(p.Build.Package(shapes)) || !r.Holds(funcNamed(t, p, shapes+".NeverCalled")) {
		t.Error("a library without a main package does not count whole")
	}
}

func TestImplementations(t *testing.T) {
	p := load(t, game)
	r := p.Reach(p.Build.Packages, nil)
	area, scale := machine.Method{Name: "Area", Signature: "func() int"}, machine.Method{Name: "Scale", Signature: "func(int)"}
	const ofShape = "*shapes.Box[int] *shapes.Square *main.Framed main.Framed"
	for name, c := range map[string]struct {
		query      machine.Query
		reflection bool
		want       string
	}{
		"whole interface":    {machine.Query{Method: area, Interface: []machine.Method{area, scale}}, false, ofShape},
		"one method":         {machine.Query{Method: area, Interface: []machine.Method{area}}, false, ofShape + " shapes.Field"},
		"any signature":      {machine.Query{Method: machine.Method{Name: "Area"}}, false, ofShape + " shapes.Field shapes.Plot"},
		"through reflection": {machine.Query{Method: area, Interface: []machine.Method{area, scale}}, true, ofShape + " main.Hidden *main.Hidden"},
		"no such method":     {machine.Query{Method: machine.Method{Name: "Volume"}}, true, ""},
	} {
		var got []string
		for _, impl := range r.Implementations(c.query, c.reflection) {
			got = append(got, strings.ReplaceAll(impl.TypeName, testdata, ""))
			prefix, _, _ := impl.TypeOrigin()
			if impl.Entry.BaseName() != "Area" || impl.Pkg == nil || impl.Pkg.Name != strings.TrimPrefix(prefix, testdata) {
				t.Errorf("%s: %s runs %s", name, impl.TypeName, impl.Entry.Name)
			}
		}
		want := strings.Fields(c.want)
		slices.Sort(want)
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
