package interfaces

import "errors"

type beater interface{ beat() }

type metronome struct{ beats int }

func (m *metronome) beat() { m.beats++ }

func (m *metronome) Error() string { return "off the beat" }

var (
	beaters       = []beater{&metronome{}}
	offBeat error = &metronome{}
	culprit *metronome
)

//hot:frame
func optionalMethodOfNone() {
	for _, t := range beaters {
		if late, ok := t.(interface{ beatLate() }); ok {
			late.beatLate()
		}
		switch t := t.(type) {
		case interface{ beatEarly() }:
			t.beatEarly()
		}
	}
}

//hot:frame
func errorAsLastingTarget() bool { return errors.As(offBeat, &culprit) }

type rester interface{ hold() }

type pause struct{ last *int }

func (p *pause) hold() {}

func (p *pause) holdLonger() {
	p.last = new(int) // want "^heap:"
}

type breath struct{}

func (breath) hold() {}

var rests = []rester{breath{}, &pause{}}

//hot:frame
func optionalMethodOfOne() {
	for _, r := range rests {
		if long, ok := r.(interface{ holdLonger() }); ok {
			long.holdLonger()
		}
	}
}
