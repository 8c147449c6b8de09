package objfile_test

import (
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
)

const indirect = "(indirect)"

var (
	instructionPattern = regexp.MustCompile(`^\t0x[0-9a-f]+ \d+ \((.*?):(\d+)(?:\[.*?\])?\)\t(\w+)\t?(.*)`)
	// What the listing adds to a name: an ABI, or from Go 1.27 the hash of an inlined func literal.
	suffixPattern  = regexp.MustCompile(`<\d>|#[\w/+]+=#`)
	inlinedPattern = regexp.MustCompile(`^\d+ \| (-?\d+) \| (.*) \((.*?):(\d+)(?::\d+)?(?:\[.*\])?\) pc=\d+$`)
)

func TestSampleAgreesWithListing(t *testing.T) {
	for _, target := range []string{"linux/amd64", "darwin/arm64", "linux/386", "js/wasm"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			compareWithListing(t, target, samplePackage, "")
			compareWithListing(t, target, samplePackage, "-N -l")
		})
	}
}

func TestStandardLibraryAgreesWithListing(t *testing.T) {
	for _, pkg := range []string{"sync", "context", "go/parser"} {
		t.Run(pkg, func(t *testing.T) {
			t.Parallel()
			compareWithListing(t, "", pkg, "")
		})
	}
}

// compareWithListing checks each call's inline chain in three parts. -S gives the line at its inner end,
// -S=2 the line at its outer end, and -d=pctab the tree that joins them.
func compareWithListing(t *testing.T, target, pkg, gcflags string) {
	c := compile(t, target, pkg, gcflags+" -S -d=pctab=pctoinline")
	compare(t, "calls by innermost line", c.listedCalls(), c.readCalls(t, innermost))
	if gcflags != "" { // nothing is inlined
		return
	}
	compare(t, "inline trees", c.listedTrees(), c.readTrees(t))
	c = compile(t, target, pkg, "-S=2")
	compare(t, "calls by outermost line", c.listedCalls(), c.readCalls(t, outermost))
}

// compare takes one text for each function. Names can repeat, so they are no keys.
func compare(t *testing.T, what string, listed, read []string) {
	t.Helper()
	if len(listed) < 3 {
		t.Fatalf("%s: the compiler listed only %d functions", what, len(listed))
	}
	for _, text := range read {
		if i := slices.Index(listed, text); i >= 0 {
			listed = slices.Delete(listed, i, i+1)
		} else {
			t.Errorf("%s: read, but not listed:\n%s", what, text)
		}
	}
	for _, text := range listed {
		t.Errorf("%s: listed, but not read:\n%s", what, text)
	}
}

func innermost(_ objfile.Code, call objfile.Call) objfile.Line { return call.At }

func outermost(code objfile.Code, call objfile.Call) objfile.Line {
	at := call.At
	for i := call.Inlined; i >= 0; i = code.Inlined[i].Parent {
		at = code.Inlined[i].At
	}
	return at
}

func (c *compiled) describeCall(callee, file string, line any) string {
	if c.arch == "wasm" && (strings.HasPrefix(callee, "runtime.wasm") || strings.HasPrefix(callee, "runtime.gcWriteBarrier")) {
		return "\n\t" + callee // it pushes no return address, so the object file has no line for it
	}
	return fmt.Sprintf("\n\t%s at %s:%v", callee, path.Base(file), line)
}

func (c *compiled) readCalls(t *testing.T, lineOf func(objfile.Code, objfile.Call) objfile.Line) (funcs []string) {
	c.eachFunc(t, func(text string, code objfile.Code) {
		for _, call := range code.Calls {
			at := lineOf(code, call)
			text += c.describeCall(c.nameOf(t, call.Callee), at.File, at.Line)
		}
		funcs = append(funcs, text)
	})
	return funcs
}

func (c *compiled) listing() iter.Seq[string] {
	return strings.SplitSeq(suffixPattern.ReplaceAllString(c.printed, ""), "\n")
}

func (c *compiled) listedCalls() (funcs []string) {
	pushed := false // a return address, on wasm
	for line := range c.listing() {
		if name, rest, ok := strings.Cut(line, " STEXT"); ok && !strings.Contains(rest, " size=0 ") {
			funcs = append(funcs, name)
		}
		m := instructionPattern.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		op, operand := m[3], m[4]
		callee, named := strings.CutSuffix(operand, "(SB)")
		switch {
		case op == "I64Const" && named && strings.HasPrefix(callee, "$"+strings.SplitN(funcs[len(funcs)-1], "\n", 2)[0]+"+"):
			pushed = true
			continue
		case strings.HasPrefix(op, "DUFF"):
			callee = "runtime." + strings.ToLower(op)
		case named && slices.Contains([]string{"CALL", "Call", "JMP", "RET"}, op):
		case op == "CALL", op == "CallIndirect" && pushed: // an indirect jump leaves no trace
			callee = indirect
		default:
			continue
		}
		pushed = false
		funcs[len(funcs)-1] += c.describeCall(callee, m[1], m[2])
	}
	return funcs
}

func describeInlined(parent any, callee, file string, line any) string {
	return fmt.Sprintf("\n\t%s in %v at %s:%v", callee, parent, path.Base(file), line)
}

func (c *compiled) readTrees(t *testing.T) (funcs []string) {
	c.eachFunc(t, func(text string, code objfile.Code) {
		for _, in := range code.Inlined {
			text += describeInlined(in.Parent, c.nameOf(t, in.Callee), in.At.File, in.At.Line)
		}
		if len(code.Inlined) > 0 {
			funcs = append(funcs, text)
		}
	})
	return funcs
}

func (c *compiled) listedTrees() (funcs []string) {
	for line := range c.listing() {
		if name, ok := strings.CutPrefix(line, "-- inlining tree for "); ok {
			funcs = append(funcs, strings.TrimSuffix(name, ":"))
		} else if m := inlinedPattern.FindStringSubmatch(line); m != nil {
			funcs[len(funcs)-1] += describeInlined(m[1], m[2], m[3], m[4])
		}
	}
	return funcs
}
