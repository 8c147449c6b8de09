//go:build !goexperiment.arenas

package arena_test

var (
	plainExperiments []contender[particle]
	nodeExperiments  []contender[node]
)
