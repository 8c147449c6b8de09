package describe

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/allocation/summary"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// deepInLibrary is how many calls into a library a site must lie for its branches to be beyond the user.
const deepInLibrary = 3

const (
	remedyText    = "use strconv.Append* on a buffer of fixed size, or build the text in the frame arena (arena.Sprintf, arena.Concat)"
	remedyError   = "return an error that is made once, in a package variable"
	remedyLog     = "keep the figures in a field and log them outside the frame; if it is rare, move it to a //hot:cold function"
	remedyCopy    = "append to a slice that is kept (append(buf[:0], s...)), or take one from the frame arena (arena.MakeSlice)"
	remedyTimer   = "count down by the frame's time step, or make one timer at set-up and Reset it"
	remedyKeep    = "make it once at set-up, and keep it from one frame to the next"
	remedySure    = "every call allocates: keep its result from one frame to the next, or use a form of it that reuses memory"
	remedyMeasure = "it may not allocate in your frames: measure with -profile, and "
	remedyMissing = "if its arguments keep changing, the library's cache may be missing: keep them, or its result, from one frame to the next"
	remedyIO      = "do it at set-up, or hand the work to a goroutine that is outside the frame"
)

// standardRemedies is by function, type or package of the standard library, as //hot:trust spells them.
var standardRemedies = map[string]string{
	"fmt": remedyText, "strconv": remedyText, "strings": remedyText, "fmt.Errorf": remedyError, "errors": remedyError,
	"fmt.Print": remedyLog, "fmt.Printf": remedyLog, "fmt.Println": remedyLog, "log": remedyLog, "log/slog": remedyLog,
	"slices.Clone": remedyCopy, "slices.Collect": remedyCopy, "slices.Concat": remedyCopy, "slices.Sorted": remedyCopy, "bytes.Clone": remedyCopy,
	"time.After": remedyTimer, "time.AfterFunc": remedyTimer, "time.NewTimer": remedyTimer, "time.NewTicker": remedyTimer, "time.Tick": remedyTimer,
	"os": remedyIO, "net": remedyIO, "net/http": remedyIO, "encoding/json": remedyIO, "encoding/gob": remedyIO,
	"regexp.Compile": remedyKeep, "regexp.MustCompile": remedyKeep, "context": remedyKeep,

	"sort":              "use slices.Sort or slices.SortFunc, which allocate nothing",
	"errors.As":         "use errors.Is with an error that is made once, or a type assertion",
	"strings.Builder":   "a Builder gives its memory away with each string: " + remedyString,
	"strings.ToLower":   "convert it once at set-up, or compare with strings.EqualFold",
	"strings.ToUpper":   "convert it once at set-up, or compare with strings.EqualFold",
	"bytes.Buffer":      "keep the buffer in a field, Grow it at set-up, and Reset it in each frame",
	"container/list":    "keep the elements in an arena.Ring, an arena.Queue or a slice",
	"container/heap":    "use an arena.Heap, which boxes nothing",
	"maps.Clone":        "keep a second map, and refill it with clear and maps.Copy",
	"math/rand.Perm":    "keep the slice, and Shuffle it",
	"math/rand/v2.Perm": "keep the slice, and Shuffle it",
	"reflect":           "use a type switch or a type parameter, or do the reflection once at set-up",
	"sync.Pool":         "use an arena.Pool, which the collector never empties",
}

// remedyLeaving returns the remedy for a call into other code. It goes by the function that the user calls,
// since they cannot change the one that allocates.
func remedyLeaving(w *summary.Witness) string {
	entry := w.Path[max(0, slices.IndexFunc(w.Path, func(step summary.Step) bool { return !step.To.Body.Of.IsWrapper() }))].To
	in, own := w.Item.In, wordSite(w.Item, w.Site).remedy
	if entry.Pkg.User || in.Func == nil && (in.Body.Of.IsWrapper() && len(w.Path) < deepInLibrary || entry.Func == nil) {
		return own
	}
	if other := reusingForm(entry); other != "" && w.Site.Kind != finding.Unknown {
		return other
	}
	if entry.Pkg.Tier() == source.Library {
		return remedyInLibrary(w, entry)
	}
	if w.Site.Kind == finding.Unknown {
		return own + "; or trust it with //hot:trust " + trustName(in) + " -- reason"
	}
	name := trustName(entry)
	remedy := cmp.Or(standardRemedies[name], standardRemedies[name[:max(0, strings.LastIndex(name, "."))]], standardRemedies[entry.Pkg.Path])
	switch {
	case remedy != "":
		return remedy
	case isConstructor(entry):
		return remedyKeep
	case w.IsCertain:
		return remedySure
	}
	return "only some paths of it lead there: use a form that reuses memory, or if your calls never take them, waive it with //hot:trust " + name + " -- reason"
}

// remedyInLibrary is for a third party's code, where most calls, such as one that draws, cannot leave the frame.
func remedyInLibrary(w *summary.Witness, entry *sites.Node) string {
	in := w.Item.In
	switch {
	case isConstructor(entry):
		return remedyKeep
	case w.IsCertain:
		return remedySure
	case in.Pkg.Path == "fmt" && entry.Source() != nil && entry.Source().Signature.Variadic() && strings.HasSuffix(trustName(entry), "f"):
		return "it formats with package fmt: use a form of the call that takes no format"
	case w.Site.Kind == finding.Unknown && len(w.Path) < deepInLibrary:
		return wordSite(w.Item, w.Site).remedy + "; or trust it with //hot:trust " + trustName(in) + " -- reason"
	}
	return remedyMeasure + "if it is an engine, pass its uncertain calls with //hot:tolerate " + cmp.Or(entry.Pkg.Module, entry.Pkg.Path) + "/... -- reason"
}

// SetMeasured gives a finding its figures, and replaces a remedy that asks for them.
func SetMeasured(f *finding.Finding, m *finding.Measured) {
	rest, asks := strings.CutPrefix(f.Remedy, remedyMeasure)
	switch f.Measured = m; {
	case asks && m.IsFrequent():
		f.Remedy = remedyMissing
	case asks && m.Frames > 0 && !m.Sampled:
		f.Remedy = "it seldom or never allocated in the profile: " + rest
	}
}

func declared(n *sites.Node) *types.Func {
	if n.Source() == nil {
		return nil
	}
	f, _ := n.Source().Object().(*types.Func)
	return f
}

func isConstructor(n *sites.Node) bool {
	f := declared(n)
	return f != nil && strings.HasPrefix(f.Name(), "New") && f.Signature().Results().Len() > 0
}

// reusingForm returns the advice to call a function beside that of n, which by Go's custom for names gives the
// same without new memory: AppendKeys for Keys, AppendInt for FormatInt, SplitSeq for Split. It is "" if there is none.
func reusingForm(n *sites.Node) string {
	f := declared(n)
	if f == nil || f.Pkg() == nil || f.Signature().Results().Len() == 0 {
		return ""
	}
	beside := func(name string) *types.Func {
		found := f.Pkg().Scope().Lookup(name)
		if recv := f.Signature().Recv(); recv != nil {
			found, _, _ = types.LookupFieldOrMethod(recv.Type(), true, f.Pkg(), name)
		}
		other, _ := found.(*types.Func)
		return other
	}
	for _, name := range []string{f.Name(), strings.TrimPrefix(f.Name(), "Format"), strings.TrimSuffix(f.Name(), "ToString")} {
		if other := beside("Append" + name); other != nil && takesSlice(other) {
			return "use " + f.Pkg().Name() + "." + typeid.Short(other) + ", on a buffer that is kept or of fixed size"
		}
	}
	if other := beside(f.Name() + "Seq"); other != nil {
		return "range over " + f.Pkg().Name() + "." + typeid.Short(other) + ", which makes no slice"
	}
	return ""
}

func takesSlice(f *types.Func) bool {
	params := f.Signature().Params()
	return params.Len() > 0 && strings.HasPrefix(params.At(0).Type().Underlying().String(), "[]")
}
