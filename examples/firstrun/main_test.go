package main

import "testing"

// The linter's findings here are true: a second of play makes one burst and sixty labels.
func TestUpdateAllocates(t *testing.T) {
	var g Game
	got := testing.AllocsPerRun(10, func() {
		for range 60 {
			g.Update()
		}
	})
	if want := float64(len(g.world.particles) + 60); got < want {
		t.Errorf("60 frames made %v allocations, want at least %v", got, want)
	}
	if want := "frame 660"; g.label != want {
		t.Errorf("label = %q, want %q", g.label, want)
	}
}
