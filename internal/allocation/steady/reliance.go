package steady

import "slices"

// A reliance says that a write would undo some invariants, were it not for a claim that its block stops running.
type reliance struct {
	undoes Invariant
	on     []Assumption
}

// A ledger decides which assumptions hot code keeps. One that rests on others is kept only if those are, and
// not by way of itself: two checks that undo each other never settle.
type ledger struct {
	*scan
	kept map[Assumption]bool // false while it is being decided
}

func (l ledger) isKept(x Assumption) bool {
	if kept, ok := l.kept[x]; ok {
		return kept
	}
	l.kept[x] = false
	e := l.effectOn(x.Location)
	l.kept[x] = !l.broken[x] && e.undoes&x.Invariant == 0 && (x.Invariant != IsRefilled || e.refills) &&
		!slices.ContainsFunc(e.reliances, func(r reliance) bool {
			return r.undoes&x.Invariant != 0 && slices.ContainsFunc(r.on, func(other Assumption) bool {
				// The branch that sets a buffer up, or enlarges it, may replace it.
				isOwnBranch := other.Location == x.Location && other.Invariant&StaysClear == x.Invariant&StaysClear
				return other != x && (isOwnBranch && l.isUndone(other) || !isOwnBranch && !l.isKept(other))
			})
		})
	return l.kept[x]
}

func (l ledger) isUndone(x Assumption) bool { return l.effectOn(x.Location).undoes&x.Invariant != 0 }
