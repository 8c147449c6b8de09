package summary_test

import (
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/allocation/search"
	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/loadtest"
	"github.com/zeroalloc/zeroalloc/internal/load/policy"
)

// searched returns what a search from each root of the fixture finds, by the root's name.
func searched(t *testing.T) map[string]*search.Result {
	f := loadtest.Load(t, "./testdata/calls")
	pol := policy.New(f.Program)
	s := search.New(t.Context(), f.Program, callgraph.Components(f.Program, callgraph.Indexes{}, nil)[0], pol, pol.Marks(), nil, sites.Options{})
	t.Cleanup(s.Close)
	results := map[string]*search.Result{}
	for _, root := range s.Roots {
		results[root.Label] = s.From(root)
	}
	return results
}

func TestSummaries(t *testing.T) {
	results := searched(t)
	for root, want := range map[string]string{
		"certain":       "always certain in New",
		"uncertain":     "always in Repeat",
		"worstClass":    "amortized in Write",
		"clean":         "",
		"underFinding":  "always in Sprint; own",
		"underWaiver":   "own",
		"waivedWhole":   "",
		"manyLikeClean": "",
	} {
		var got []string
		for _, o := range results[root].Failures {
			if o.Witness == nil {
				got = append(got, "own")
				continue
			}
			text := o.Class.String()
			if o.Witness.IsCertain {
				text += " certain"
			}
			got = append(got, text+" in "+o.Witness.Path[0].To.Body.Of.BaseName())
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%s: got %q, want %q", root, got, want)
		}
	}
	if one, many := len(results["clean"].Nodes), len(results["manyLikeClean"].Nodes); one < 2 || many != one {
		t.Errorf("one call rests on %d functions, and three like it on %d", one, many)
	}
	if read := len(results["waivedWhole"].Nodes); read != 1 {
		t.Errorf("%d functions are checked where a waiver covers all but the root", read)
	}
}
