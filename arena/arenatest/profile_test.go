package arenatest_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/arena/arenatest"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
)

var sprite *[64]byte

//go:noinline
func newSprite() { sprite = new([64]byte) }

func TestProfileKnowsItsFrames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "frames.pprof")
	arenatest.Profile(t, path, 5, 20, newSprite)
	p, err := heapprofile.Read(path, 0)
	if err != nil {
		t.Fatal(err)
	}
	var objects int64
	for _, s := range p.Samples {
		if strings.HasSuffix(s.Stack[len(s.Stack)-1].Name, ".newSprite") {
			objects += s.Objects
		}
	}
	if p.Frames != 20 || objects != 20 || p.Sampled {
		t.Errorf("%d objects in %d frames, sampled %v; want 20 in 20", objects, p.Frames, p.Sampled)
	}
}
