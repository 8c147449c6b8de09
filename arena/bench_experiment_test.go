//go:build goexperiment.arenas

package arena_test

import goarena "arena"

var plainExperiments = []contender[particle]{{"GOEXPERIMENT", func(out []*particle) func() {
	return func() {
		a := goarena.NewArena()
		for i := range out {
			p := goarena.New[particle](a)
			p.x = 1
			out[i] = p
		}
		a.Free()
	}
}}}

var nodeExperiments = []contender[node]{{"GOEXPERIMENT", func(out []*node) func() {
	return func() {
		a := goarena.NewArena()
		for i := range out {
			p := goarena.New[node](a)
			p.x = 1
			out[i] = p
		}
		a.Free()
	}
}}}
