package dangling

import (
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// callLibrary runs the functions of the standard library whose source does not tell what they do with pointers.
func (f *function) callLibrary(k *call, fn *ir.Function) (results value, ok bool) {
	declared := op.Declared(fn)
	if declared == nil || declared.Pkg() == nil || !slices.Contains([]string{"sync", "sync/atomic", "maps", "bufio"}, declared.Pkg().Path()) ||
		k.isCallback || k.common.StaticCallee() != fn {
		return nil, false
	}
	switch name := typeid.Func(declared); name {
	case "sync.Once.Do":
		if x, ok := k.args[1].certain(); !ok || x.obj.fn == nil || !f.Reach.Releases(x.obj.fn) {
			return nil, false
		}
		f.mayRefillScratch()
		results = null // whether this is the call that releases is not known
	case "sync/atomic.Pointer.Store", "sync/atomic.Value.Store":
		f.store(k.args[0].offset(field(0)), k.args[1])
	case "sync/atomic.Pointer.Load", "sync/atomic.Value.Load":
		results = f.load(k.args[0].offset(field(0)), nil)
	case "sync.Map.Store":
		f.add(k.args[0], anyElement, k.args[2])
	case "sync.Map.Load":
		results = f.inTuple(k.at, true, 0, f.anyItem(k.at, k.args[0], anyElement))
	case "bufio.Scanner.Buffer":
		f.add(k.args[0], anyElement, k.args[1])
	case "bufio.Scanner.Scan", "bufio.Scanner.Bytes", "bufio.Scanner.Text", "bufio.Scanner.Split", "bufio.Scanner.Err":
		buffer := f.load(k.args[0].offset(anyElement), nil).only(func(x fact) bool { return f.isFollowed(x) && !x.obj.in.hasAny() })
		if len(buffer) == 0 {
			return nil, false
		}
		switch results = valueOf(f.fresh(k.at, nil)); declared.Name() {
		case "Bytes":
			results = f.join(buffer.uncertain(), results)
		case "Scan", "Text":
			f.useFacts(buffer, read{at: k.at}, k.at)
		}
	case "maps.Clone":
		results = valueOf(f.fresh(k.at, nil))
		for _, in := range []path{anyElement, mapKeys} {
			f.add(results, in, f.load(k.args[0].offset(in), nil))
		}
	default:
		if !slices.ContainsFunc([]string{"sync/atomic.Pointer.", "sync/atomic.Value.", "sync.Map."}, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return nil, false
		}
		f.runCallbacks(k)
		f.overwrite(k.at, k.args[0])
		results = valueOf(f.fresh(k.at, nil))
	}
	f.useFacts(k.args[0], read{at: k.at}, k.at)
	return results, true
}
