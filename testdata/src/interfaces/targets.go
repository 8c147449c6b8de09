package interfaces

type system interface{ run() }

type gravity struct{ speed int }

func (g *gravity) run() { g.speed++ }

type spawner struct{}

func (spawner) run() {
	kept = new(int) // want `^heap: .*oneAllocates → spawner.run`
}

var systems = []system{&gravity{}, spawner{}}

//hot:frame
func oneAllocates(systems []system) {
	for _, s := range systems {
		s.run()
	}
}

//hot:frame
func knownAtCall() { runOne(&earth) }

var earth gravity

//go:noinline
func runOne(s system) { s.run() }

type ticker interface{ tick() }

type clock struct{ ticks int }

func (c *clock) tick() { c.ticks++ }

type neverConverted struct{}

func (neverConverted) tick() { kept = new(int) }

type onlyAsserted struct{}

func (*onlyAsserted) tick() { kept = new(int) }

var _ ticker = (*onlyAsserted)(nil)
var tickers = []ticker{&clock{}}

//hot:frame
func allClean(tickers []ticker) {
	for _, t := range tickers {
		t.tick()
	}
}

type sink interface{ put(int) }

type discard struct{}

func (discard) put(int) {}

type history struct{ all []int }

func (h *history) put(x int) { h.all = append(h.all, x) }

type mixer struct{ hot, cold sink }

var mix = &mixer{hot: discard{}, cold: &history{}}

//hot:frame
func (mix *mixer) fieldHoldsOnlyClean() { mix.hot.put(1) }

type state interface{ next() state }

type idle struct{}

func (idle) next() state { return walking{} }

type walking struct{}

func (walking) next() state { return falling{} }

type falling struct{}

func (falling) next() state {
	kept = new(int) // want "^heap:"
	return idle{}
}

var current state = idle{}

//hot:frame
func stateMachine() { current = current.next() }

type drawer interface{ draw() }

type group struct{ children []drawer }

func (g *group) draw() {
	for _, c := range g.children {
		c.draw()
	}
}

type sprite struct{}

func (sprite) draw() {}

var scene drawer = &group{children: []drawer{sprite{}, &group{}}}

//hot:frame
func composite() { scene.draw() }

type unimplemented interface{ missing() }

var nobody unimplemented
