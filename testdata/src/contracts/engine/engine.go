// Package engine states contracts, which its importers must meet.
package engine

type System interface {
	//hot:frame
	Update()
	Load()
}

//hot:frame
type Easing func(float32) float32

type Button struct {
	//hot:frame
	OnHover func()
	OnClick func()
}

// Run needs no proof beyond the contracts.
//
//hot:frame
func Run(systems []System, ease Easing, b *Button) {
	for _, s := range systems {
		s.Update()
	}
	ease(0.5)
	b.OnHover()
}
