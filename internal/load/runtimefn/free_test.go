package runtimefn_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
)

// unmeasured gives the reason for each free function that may lead to the allocator, and that no probe runs.
var unmeasured = map[string]string{
	"it is another name for code that a probe runs": `internal/poll.runtime_Semacquire internal/poll.runtime_Semrelease
		sync.runtime_Semacquire internal/reflectlite.chanlen reflect.mapiternext runtime.mapiternext reflect.typehash
		reflect.typedmemclrpartial runtime.typedmemclr runtime.typedmemmove runtime.goschedguarded runtime.printquoted
		crypto/internal/fips140deps/time.monoTime`,
	"its only callers allocate themselves": `reflect.chanrecv reflect.resolveTextOff internal/poll.runtime_pollOpen
		internal/poll.runtime_pollUnblock os/signal.signal_ignore os/signal.signalWaitUntilIdle runtime/pprof.runtime_FrameSymbolName
		runtime/pprof.runtime_cyclesPerSecond runtime/trace.userTaskCreate runtime/trace.userTaskEnd runtime/trace.userRegion
		runtime.traceClockNow`,
	"it runs once, or as a process starts or ends": `internal/poll.runtime_pollServerInit sync.runtime_notifyListCheck
		os.runtime_beforeExit os.sigpipe runtime.SetCgoTraceback syscall.runtime_BeforeExec syscall.runtime_AfterExec
		syscall.runtime_AfterForkInChild`,
	"only the goroutine of package signal calls it": "os/signal.signal_recv",
	"it changes the identity of the process":        "syscall.cgocaller syscall.runtime_doAllThreadsSyscall",
	"it works only in a test's synctest bubble": `internal/synctest.Wait internal/synctest.associate
		internal/synctest.disassociate internal/synctest.isAssociated internal/synctest.release`,
	"only Windows calls it": "internal/poll.runtime_pollWaitCanceled",
	"it needs cgo or instrumentation, and allocates only to report a fault": `runtime.cgoCheckMemmove runtime.cgoCheckPointer
		runtime.cgoCheckPtrWrite runtime.cgoCheckResult runtime.checkptrAlignment runtime.checkptrArithmetic
		runtime.unsafeslicecheckptr runtime.unsafestringcheckptr`,
	"it depends on the kernel, and allocates only the runtime's record for a thread": "runtime.vgetrandom",
}

// onlyOnUnix is what a probe can only reach by a pipe with a deadline.
const onlyOnUnix = "internal/poll.runtime_pollSetDeadline internal/poll.runtime_pollWait runtime.entersyscall runtime.exitsyscall"

// TestFreeEntries accounts for every entry that the table calls free. Either its machine code cannot lead to the
// allocator, or a probe measures it, or it is among the unmeasured, or neither target defines it.
func TestFreeEntries(t *testing.T) {
	t.Run("host", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("other systems define entries that have no probe")
		}
		checkFreeEntries(t, nil)
	})
	t.Run("wasm", func(t *testing.T) {
		if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") != "true" {
			t.Skip("needs node")
		}
		checkFreeEntries(t, []string{"GOOS=js", "GOARCH=wasm"})
	})
}

func checkFreeEntries(t *testing.T, env []string) {
	c := buildgraph.Config{Patterns: []string{"./testdata/probe"}, Env: env}
	p := load(t, c)
	goos := p.Build.Toolchain.OS
	excused := runProbes(t, p, c)
	measured := len(excused)
	reasoned := slices.Collect(maps.Values(unmeasured))
	if goos == "js" {
		reasoned = append(reasoned, onlyOnUnix)
	}
	for _, names := range reasoned {
		for name := range strings.FieldsSeq(names) {
			excused[name] = true
		}
	}
	defined := map[string][]*machine.Func{}
	for _, pkg := range p.Build.Packages {
		for _, f := range p.FuncsIn(pkg) {
			if entry := runtimefn.EntryOf(f.Name); !f.IsWrapper() {
				defined[entry] = append(defined[entry], f)
			}
		}
	}
	counts := map[string]int{}
	for _, entry := range runtimefn.FreeEntries(goos) {
		switch {
		case len(defined[entry]) == 0:
			counts["not on this target"]++
		case excused[entry]:
			counts["measured or excused"]++
		case slices.ContainsFunc(defined[entry], mayReachAllocator):
			t.Errorf("%s may lead to the allocator, and has neither a probe nor a reason", entry)
		default:
			counts["cannot allocate"]++
		}
	}
	t.Logf("%v; the probes name %d", counts, measured)
	if counts["cannot allocate"] < 50 || measured < 50 {
		t.Error("too few entries were checked")
	}
}

// runProbes returns the entries that were measured. What the table calls free must not allocate, and a probe
// whose entries all allocate on this target must do so.
func runProbes(t *testing.T, p *machine.Program, c buildgraph.Config) map[string]bool {
	args := []string{"run"}
	if p.Build.Toolchain.OS == "js" {
		args = append(args, "-exec", filepath.Join(p.Build.Toolchain.Root, "lib", "wasm", "go_js_wasm_exec"))
	}
	out, err := c.Go(t.Context(), append(args, c.Patterns...)...)
	if err != nil {
		t.Fatal(err)
	}
	measured := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		objects, _ := strconv.Atoi(fields[1])
		called := map[string]bool{}
		for f := range reachable(funcNamed(t, p, fields[0]), func(machine.Call) bool { return true }) {
			called[runtimefn.EntryOf(f.Name)] = true
		}
		allocates := true
		for _, name := range fields[2:] {
			name, isIndirect := strings.CutPrefix(name, "~")
			if len(c.Env) == 0 && !isIndirect && !called[name] && len(p.FuncsNamed(name)) > 0 {
				t.Errorf("the probe for %s does not call it", name)
			}
			effect, _ := runtimefn.Lookup(strings.TrimSuffix(name, "*"), p.Build.Toolchain.OS)
			measured[name], allocates = true, allocates && effect == runtimefn.Allocates
		}
		// The runtime fills a cache or starts a worker now and then.
		if allocates && objects < 50 || !allocates && objects > 20 {
			t.Errorf("%v: %d objects in 100 runs", fields[2:], objects)
		}
	}
	return measured
}

func funcNamed(t *testing.T, p *machine.Program, name string) *machine.Func {
	funcs := p.FuncsNamed(name)
	if len(funcs) == 0 {
		t.Fatalf("no function is named %s", name)
	}
	return funcs[0]
}

// reachable returns f and what it leads to by the direct calls that follow accepts, inlined ones too.
func reachable(f *machine.Func, follow func(machine.Call) bool) map[*machine.Func]bool {
	found, entered := map[*machine.Func]bool{}, map[*machine.Body]bool{}
	var visit func(*machine.Body)
	visit = func(b *machine.Body) {
		if entered[b] {
			return
		}
		found[b.Of], entered[b] = true, true
		for _, c := range b.Calls {
			if follow(c) && c.Callee != nil {
				visit(c.Callee.Body())
			}
		}
		for _, inner := range b.Inlined {
			visit(inner)
		}
	}
	visit(f.Body())
	return found
}

// mayReachAllocator leaves out what ends the program or panics, and what any code may do: grow its stack, pass
// a write barrier, and take one of the runtime's locks.
func mayReachAllocator(f *machine.Func) (may bool) {
	ignored := []string{"runtime.morestack", "runtime.gcWriteBarrier", "runtime.wbBufFlush", "runtime.lock", "runtime.unlock", "runtime.panic"}
	reachable(f, func(c machine.Call) bool {
		effect, _ := c.Leaf()
		if effect == runtimefn.Aborts || strings.HasSuffix(c.Name, ".fatal") ||
			slices.ContainsFunc(ignored, func(prefix string) bool { return strings.HasPrefix(c.Name, prefix) }) {
			return false
		}
		may = may || c.IsIndirect() || effect >= runtimefn.NewObject
		return !may
	})
	return may
}

func TestUnmeasuredEntriesAreFree(t *testing.T) {
	free := runtimefn.FreeEntries("")
	for name := range strings.FieldsSeq(strings.Join(slices.Collect(maps.Values(unmeasured)), " ")) {
		if !slices.Contains(free, name) {
			t.Errorf("%s is not a free entry", name)
		}
	}
}
