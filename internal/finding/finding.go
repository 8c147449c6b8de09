// Package finding holds the results of a check, as plain data. File names are absolute.
package finding

import (
	"cmp"
	"crypto/sha256"
	"go/token"
	"slices"
)

// A Finding is one line of output, with its explanation.
type Finding struct {
	Pos, End token.Position // the expression in the user's code; End is not valid if only the line is known
	Kind     Kind
	Class    Class  // for allocation kinds
	Message  string // one self-sufficient line, without position and kind
	Func     string // the function that holds Pos, as //hot:trust spells it; "" outside any
	Expr     string // the expression at Pos, shortened
	Root     string // a marked function that reaches Pos, as Message spells it; "" if none is needed
	Chain    []Step // from the root down to the allocation, or the story of a lifetime finding
	Sites    []Site // what allocates: Pos itself, or a witness under the call at Pos, and the other sites there if asked for
	Why      []Step // what forces the value to the heap, when that was asked
	Remedy   string
	Fix      *Fix // an edit that cannot change behaviour, or nil

	Measured *Measured // of an allocation, if there is a profile
}

// A Step is one line of an explanation.
type Step struct {
	Pos  token.Position
	Text string
}

// A Site is one place that allocates, or one call that cannot be followed.
type Site struct {
	Pos    token.Position
	Kind   Kind
	Class  Class
	Func   string // as //hot:trust spells it
	Expr   string
	Effect string // completes a sentence that starts with Expr: "allocates 48 B"
	Size   int64  // in bytes; 0 if it varies or is not known
}

// A Fix is a set of edits to apply together.
type Fix struct {
	Message string
	Edits   []Edit
}

// An Edit replaces the bytes from Start up to End of a file.
type Edit struct {
	File       string
	Start, End int
	Text       string
	Checked    [sha256.Size]byte // the digest of the text that the offsets are of
}

// A Report is the result of a check.
type Report struct {
	Findings []Finding
	Summary  Summary
	Roots    []Root // only when asked for
	Graph    Graph  // likewise

	Explanations []Explanation // of one line, when that is asked for
	Profile      *Profile      // of the whole program, which Add leaves alone; nil without one
}

// Add adds the report on another part of a program.
func (r *Report) Add(more Report) {
	r.Findings, r.Roots = append(r.Findings, more.Findings...), append(r.Roots, more.Roots...)
	r.Explanations = append(r.Explanations, more.Explanations...)
	r.Graph = append(r.Graph, more.Graph...)
	r.Summary.Roots += more.Summary.Roots
	r.Summary.Functions += more.Summary.Functions
	r.Summary.Waived += more.Summary.Waived
	r.Summary.Tolerated += more.Summary.Tolerated
	r.Summary.Uninstantiated += more.Summary.Uninstantiated
}

// An Explanation says why a site or a call passes or fails.
type Explanation struct {
	Pos     token.Position
	Text    string
	Details []Step
}

// A Summary counts what was checked.
type Summary struct {
	Roots          int // marked functions, and implementations of contracts
	Functions      int // functions that the roots reach
	Waived         int // findings that a directive hides
	Tolerated      int // findings outside the steady state, under steady roots only
	Uninstantiated int // marked generic functions that have no compiled code to check
}

// A Root is the verdict on one marked function.
type Root struct {
	Name      string
	Pos       token.Position
	Steady    bool
	Contract  string // the contract that makes it a root; "" if it is marked itself
	Unchecked bool   // generic, and never instantiated
	Functions int    // functions that it reaches
	Findings  int
	Tolerated int
	Waivers   []Waiver
	RestsOn   []Step    // why each tolerated finding stops in a steady state
	Measured  *Measured // all that was allocated under it, if there is a profile
}

// A Waiver is a directive that hides code under a root.
type Waiver struct {
	Pos       token.Position
	Directive string // without its reason: "//hot:allow heap"
	Reason    string
	Measured  *Measured // what it let through, under that root, if there is a profile
}

// Sort puts findings in the order of the output, and drops repeats.
func Sort(findings []Finding) []Finding {
	compare := func(a, b Finding) int {
		return cmp.Or(ComparePos(a.Pos, b.Pos), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Expr, b.Expr))
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(compare(a, b), cmp.Compare(a.Class, b.Class), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(findings, func(a, b Finding) bool { return compare(a, b) == 0 })
}

// ComparePos orders positions by file, line and column.
func ComparePos(a, b token.Position) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
