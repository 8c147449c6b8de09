package differential

import (
	"fmt"
	"slices"
	"strings"
)

// Routes is a set of the language features, and of the linter's, by which a program may reach its subject.
type Routes uint

// The routes. Branches, loops, calls, func values and interfaces are always allowed.
const (
	Generics Routes = 1 << iota
	Embedding
	Reflection // and package unsafe
	Contracts
	SecondModule
	Recursion
	Goroutines
	Recovery
	Steady

	AllRoutes = Steady<<1 - 1
)

var routeNames = []string{"generics", "embedding", "reflection", "contracts", "module", "recursion", "goroutines", "recovery", "steady"}

// String lists the routes by name, with commas between.
func (r Routes) String() string {
	var names []string
	for i, name := range routeNames {
		if r&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// Set reads a list as String writes it, or "all".
func (r *Routes) Set(list string) error {
	*r = 0
	for name := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' }) {
		switch i := slices.Index(routeNames, name); {
		case name == "all":
			*r = AllRoutes
		case i < 0:
			return fmt.Errorf("no route is named %q: choose from %v", name, AllRoutes)
		default:
			*r |= 1 << i
		}
	}
	return nil
}
