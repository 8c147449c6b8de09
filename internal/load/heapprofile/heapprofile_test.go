package heapprofile

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

// encoded returns a profile of one sample, in which main.update is inlined into main.main, after an edit.
func encoded(t testing.TB, edit func(*profile.Profile)) []byte {
	outer := &profile.Function{ID: 1, Name: "main.main", Filename: `C:\game\main.go`, StartLine: 3}
	inner := &profile.Function{ID: 2, Name: "main.update", Filename: "game/update.go", StartLine: 10}
	location := &profile.Location{ID: 1, Line: []profile.Line{{Function: inner, Line: 12}, {Function: outer, Line: 4}}}
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "alloc_objects", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"}},
		Sample:     []*profile.Sample{{Location: []*profile.Location{location}, Value: []int64{2, 64}}},
		Location:   []*profile.Location{location}, Function: []*profile.Function{outer, inner}, Period: 1,
	}
	edit(p)
	var data bytes.Buffer
	if err := p.Write(&data); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func read(t *testing.T, data []byte, frames int) (*Profile, error) {
	name := filepath.Join(t.TempDir(), "frames.pprof")
	if err := os.WriteFile(name, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return Read(name, frames)
}

func withComments(comments ...string) func(*profile.Profile) {
	return func(p *profile.Profile) { p.Comments = comments }
}

func TestMergedRecordingsAddUp(t *testing.T) {
	p, err := read(t, encoded(t, withComments("zeroalloc frames=60 time=1 module=game", "other", "zeroalloc frames=40 time=2 module=game")), 0)
	if err != nil {
		t.Fatal(err)
	}
	want := &Profile{Name: p.Name, Frames: 100, Modules: []string{"game", "game"}, Samples: []Sample{{
		Stack:   []Call{{&Func{"main.main", "C:/game/main.go", 3}, 4, false}, {&Func{"main.update", "game/update.go", 10}, 12, true}},
		Objects: 2, Bytes: 64,
	}}}
	if !reflect.DeepEqual(p, want) {
		t.Errorf("got %+v, want %+v", p, want)
	}
}

func TestRecordingMayHaveNoSamples(t *testing.T) {
	p, err := read(t, encoded(t, func(p *profile.Profile) { p.Sample, p.Comments = nil, []string{"zeroalloc frames=60"} }), 60)
	if err != nil || p.Frames != 60 {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestRefusals(t *testing.T) {
	good := encoded(t, withComments())
	for want, data := range map[string][]byte{
		"damaged, or is not": good[:len(good)/2],
		"debug=0":            []byte("heap profile: 1: 64 [2: 128] @ heap/2\n"),
		"no samples":         encoded(t, func(p *profile.Profile) { p.Sample = nil }),
		"negative counts":    encoded(t, func(p *profile.Profile) { p.Sample[0].Value[0] = -1 }),
		"names no functions": encoded(t, func(p *profile.Profile) { p.Location[0].Line = nil }),
		`frames is "x"`:      encoded(t, withComments("zeroalloc frames=x")),
		"60 frames, not 10":  encoded(t, withComments("zeroalloc frames=60")),
	} {
		if _, err := read(t, data, 10); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	raw, _ := decode(encoded(f, withComments("zeroalloc frames=60 module=game")))
	var seed bytes.Buffer
	raw.WriteUncompressed(&seed)
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := parse(data); err == nil && p.Frames <= 0 && len(p.Samples) == 0 {
			t.Error("an empty profile passes")
		}
	})
}
