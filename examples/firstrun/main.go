// Firstrun is a small game loop written the usual way, for the linter to find fault with.
package main

import "fmt"

type Particle struct{ X, Y, VX, VY float64 }

type World struct{ particles [64]*Particle }

func (w *World) Burst(x, y float64) {
	for i := range w.particles {
		w.particles[i] = &Particle{X: x, Y: y, VX: float64(i%8) - 3.5, VY: float64(i/8) - 3.5}
	}
}

type Game struct {
	world World
	frame int
	label string
}

//hot:frame
func (g *Game) Update() {
	if g.frame%60 == 0 {
		g.world.Burst(160, 120)
	}
	for _, p := range &g.world.particles {
		p.X += p.VX
		p.Y += p.VY
	}
	g.frame++
	g.label = fmt.Sprintf("frame %d", g.frame)
}

func main() {
	var g Game
	for range 600 {
		g.Update()
	}
	fmt.Println(g.label)
}
