package finding

import "go/token"

// A Graph holds all the ways from the roots to the allocation findings. A function has a node for each
// context that it is checked in.
type Graph []*Node

// A Node is a point on the way from a root to a finding.
type Node struct {
	Role  Role
	Func  string         // as //hot:trust spells it; for a func literal, the function around it
	Label string         // as a message spells it
	Pos   token.Position // of the declaration; for a Library or a Failure, of the call or site in the user's code
	Edges []Edge

	Steady  bool   // of a Start
	Finding Key    // of a Failure
	Class   Class  // of a Failure
	Certain bool   // of a Failure: it allocates whenever it is passed
	Module  string // of a Failure: the module that a //hot:tolerate would have to name to pass it, or ""
}

// A Role says what a node stands for.
type Role uint8

// The roles.
const (
	Junction Role = iota // the targets of a call, or code without source
	Start                // the caller of a root
	Function             // of the user's
	Literal              // a func literal of the user's
	LoopBody             // of a range over a func, in the user's code
	Library              // the one function of other code that a call enters
	Failure              // a finding, in one context
)

// An Edge leads from a function to one of its calls or sites, or from a call to one of its targets.
type Edge struct {
	To *Node
	Nesting

	// The rest is set for a call in the user's source. It does not depend on what the compiler made of that.
	Pos, End token.Position
	Expr     string
	Callee   string // the function or interface method as //hot:trust spells it, or the func value as the source does
	Indirect bool   // the source names no function of the user's
}

// A Nesting counts the conditions and the loops around some code.
type Nesting struct {
	Conditions int
	Countdowns int // those of the conditions that wait for a timer or a counter to run out
	Loops      int
}

// Plus returns the nesting of code that has n around it, and more within that.
func (n Nesting) Plus(more Nesting) Nesting {
	return Nesting{n.Conditions + more.Conditions, n.Countdowns + more.Countdowns, n.Loops + more.Loops}
}

// A Key tells a finding from the others of a report.
type Key struct {
	Pos  token.Position
	Kind Kind
	Expr string
}

// Key returns the key of f.
func (f Finding) Key() Key { return Key{f.Pos, f.Kind, f.Expr} }

// Leading returns the nodes that lead to a Failure that is wanted, each with the nearest one.
func (g Graph) Leading(isWanted func(failure *Node) bool) map[*Node]*Node {
	callers, nearest := map[*Node][]*Node{}, map[*Node]*Node{}
	var queue []*Node
	for _, n := range g {
		for _, e := range n.Edges {
			callers[e.To] = append(callers[e.To], n)
		}
		if n.Role == Failure && isWanted(n) {
			nearest[n], queue = n, append(queue, n)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, caller := range callers[queue[0]] {
			if nearest[caller] == nil {
				nearest[caller], queue = nearest[queue[0]], append(queue, caller)
			}
		}
	}
	return nearest
}
