package flock

import (
	"math"

	"github.com/zeroalloc/zeroalloc/examples/internal/checksum"
	"github.com/zeroalloc/zeroalloc/examples/vec"
)

// A Scene is a flock, and the commands that it is given in each round of ten seconds.
type Scene struct {
	Name           string
	Birds, Perches int
	Seed           uint64
	Cues           []Cue
}

// A Cue is a command for one frame of each round.
type Cue struct {
	Frame   int
	Command Command
}

const roundFrames = 600

// Scenes returns the four scenes, with [Stress] last.
func Scenes() []Scene {
	roost, scatter := Command{Kind: Roost}, Command{Kind: Scatter}
	return []Scene{
		{Name: "free flight", Birds: 100, Perches: 200, Seed: 42},
		{Name: "simultaneous approach", Birds: 24, Perches: 48, Seed: 42, Cues: []Cue{{0, roost}, {200, scatter}}},
		{Name: "mass take-off", Birds: 50, Perches: 100, Seed: 42, Cues: []Cue{{0, roost}, {380, scatter}}},
		Stress(),
	}
}

// Stress returns a scene in which a hawk circles over a large flock that is trying to roost.
func Stress() Scene {
	cues := []Cue{{0, Command{Kind: Roost}}}
	for frame := 0; frame < roundFrames; frame += 10 {
		hawk := vec.Vec{X: 680, Y: 440}.Plus(vec.Polar(2*math.Pi*float64(frame)/roundFrames, 300))
		cues = append(cues, Cue{frame, Command{Kind: Startle, At: hawk, Radius: 250}})
	}
	return Scene{Name: "stress", Birds: 300, Perches: 600, Seed: 42, Cues: cues}
}

// A Flock is a [Heap] or a [Fixed].
type Flock interface {
	Send(Command) bool
	Update()
	Poll() (Event, bool)
	Saturated() int
	addTo(*checksum.Sum)
}

// A Show is the game round a flock: it sends a scene's commands, and takes in the events.
type Show struct {
	Events [eventKinds]int // how many there have been of each kind

	flock Flock
	cues  []Cue
	frame int
	sum   checksum.Sum
}

func NewShow(scene Scene, f Flock) *Show { return &Show{flock: f, cues: scene.Cues} }

// Update plays one frame.
func (s *Show) Update() {
	for _, cue := range s.cues {
		if cue.Frame == s.frame%roundFrames && !s.flock.Send(cue.Command) {
			panic("flock: the scene has too many cues for one frame")
		}
	}
	s.frame++
	s.flock.Update()
	for e, ok := s.flock.Poll(); ok; e, ok = s.flock.Poll() {
		s.Events[e.Kind]++
		s.sum.AddInt(int(e.Kind))
		s.sum.AddInt(e.Bird)
		s.sum.AddInt(e.Perch)
	}
}

// Checksum condenses every event so far, and the birds as they are now.
func (s *Show) Checksum() uint64 {
	sum := s.sum
	s.flock.addTo(&sum)
	return uint64(sum)
}
