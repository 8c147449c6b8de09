// Package crowd ages the entities of an ark world.
package crowd

import "github.com/mlange-42/ark/ecs"

type (
	// Age is in frames.
	Age struct{ Frames int }
	// Health falls with age.
	Health struct{ Points float64 }
)

// A Crowd is a world with its query.
type Crowd struct {
	world  *ecs.World
	living *ecs.Filter2[Age, Health]
}

// New returns a crowd of one.
func New() *Crowd {
	c := &Crowd{world: ecs.NewWorld()}
	ecs.NewMap2[Age, Health](c.world).NewEntity(&Age{}, &Health{Points: 100})
	c.Refilter()
	return c
}

// Grow is clean.
//
//hot:frame steady
func (c *Crowd) Grow() {
	for query := c.living.Query(); query.Next(); {
		age, health := query.Get()
		age.Frames++
		health.Points *= 0.999
	}
}

// Refilter allocates within the library.
//
//hot:frame steady
func (c *Crowd) Refilter() { c.living = ecs.NewFilter2[Age, Health](c.world) }
