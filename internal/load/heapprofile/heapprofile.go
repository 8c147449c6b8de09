// Package heapprofile reads the allocations that a Go heap or allocs profile records. It knows nothing of the
// program that made them.
package heapprofile

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"
)

// A Profile is a list of allocations by stack. It never changes, so checks may share it.
type Profile struct {
	Name    string // of the file
	Frames  int    // of the game that it covers; 0 if that is not known
	Sampled bool   // its counts are estimates
	Samples []Sample

	// Modules has the main module of each recording that package frameprofile made: "" if the program had none.
	Modules []string
}

// A Sample counts the objects of one size that one stack allocated, which may be none.
type Sample struct {
	Stack          []Call // the outermost first; it lacks the runtime's allocator, and wrappers
	Truncated      bool   // it may have lost its outer calls
	Objects, Bytes int64
}

// A Call is a line of a function on a stack.
type Call struct {
	*Func
	Line    int
	Inlined bool // into the call before it
}

// A Func is a function as the profiled binary had it.
type Func struct {
	Name  string // of its symbol
	File  string // with forward slashes
	Start int    // its first line; 0 if that is not known
}

const (
	// framesComment starts the comment in which package frameprofile writes its count.
	framesComment = "zeroalloc frames="

	maxDepth = 128       // of the stacks that the runtime records, with the calls that it then drops
	maxSize  = 256 << 20 // of a profile, without compression
)

// Read reads a profile that covers some frames, or with 0 as many as it says itself.
func Read(name string, frames int) (*Profile, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readBounded(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	p, err := parse(data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case frames != 0 && p.Frames != 0 && frames != p.Frames:
		return nil, fmt.Errorf("%s says that it covers %d frames, not %d: leave out -frames", name, p.Frames, frames)
	}
	p.Name, p.Frames = name, cmp.Or(p.Frames, frames)
	return p, nil
}

var errTooLarge = fmt.Errorf("it holds more than %d MiB, which is the limit for a profile", maxSize>>20)

func readBounded(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if len(data) > maxSize {
		return nil, errTooLarge
	}
	return data, err
}

func decode(data []byte) (*profile.Profile, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = readBounded(r)
	} else if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		err = nil // compression is optional
	}
	if err != nil {
		return nil, err
	}
	p, err := profile.ParseUncompressed(data)
	if err != nil {
		return nil, err
	}
	return p, p.CheckValid()
}

func parse(data []byte) (*Profile, error) {
	if len(data) == 0 {
		return nil, errors.New("the file is empty: the program may have ended before it wrote the profile")
	}
	if bytes.HasPrefix(data, []byte("heap profile:")) {
		return nil, errors.New("it is the text form of a profile: write it with debug=0")
	}
	raw, err := decode(data)
	if errors.Is(err, errTooLarge) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("it is damaged, or is not a pprof profile (%w)", err)
	}
	objects, space, err := columns(raw)
	if err != nil {
		return nil, err
	}
	// The runtime scales its counts only if the period is over 1.
	p := &Profile{Sampled: raw.Period > 1}
	if err := p.readComments(raw.Comments); err != nil {
		return nil, err
	}
	funcs := map[*profile.Function]*Func{}
	for _, s := range raw.Sample {
		if s.Value[objects] < 0 || s.Value[space] < 0 {
			return nil, errors.New("it has negative counts: subtract only an earlier profile of the same run")
		}
		stack := stackOf(s, funcs)
		p.Samples = append(p.Samples, Sample{stack, isTruncated(stack), s.Value[objects], s.Value[space]})
	}
	switch {
	case p.Frames > 0: // a recording of frames that allocate nothing has no samples
	case !slices.ContainsFunc(p.Samples, func(s Sample) bool { return s.Objects > 0 }):
		return nil, errors.New("it is empty, with no samples: set runtime.MemProfileRate to 1 (go test -memprofilerate=1), and call runtime.GC before writing it")
	case len(funcs) == 0:
		return nil, errors.New("it names no functions, so it was not written by a Go program")
	}
	return p, nil
}

// columns returns which values of a sample count the objects and the bytes that were allocated.
func columns(p *profile.Profile) (objects, space int, err error) {
	var types []string
	for _, t := range p.SampleType {
		types = append(types, t.Type)
	}
	objects, space = slices.Index(types, "alloc_objects"), slices.Index(types, "alloc_space")
	const remedy = "give a heap or allocs profile, as from go test -memprofile"
	switch {
	case slices.Contains(types, "cpu"):
		err = errors.New("it is a CPU profile: " + remedy)
	case objects < 0 || space < 0:
		err = fmt.Errorf("it counts %q, not allocations: %s", types, remedy)
	}
	return objects, space, err
}

// readComments adds up the recordings that were merged into a profile.
func (p *Profile) readComments(comments []string) error {
	for _, comment := range comments {
		if text, ok := strings.CutPrefix(comment, framesComment); ok {
			count, _, _ := strings.Cut(text, " ")
			n, err := strconv.ParseInt(count, 10, 32)
			if err != nil || n < 1 {
				return fmt.Errorf("it is damaged: its count of frames is %q", count)
			}
			_, module, _ := strings.Cut(text, " module=")
			p.Frames, p.Modules = p.Frames+int(n), append(p.Modules, module)
		}
	}
	return nil
}

func stackOf(s *profile.Sample, funcs map[*profile.Function]*Func) (stack []Call) {
	for _, location := range slices.Backward(s.Location) {
		for i, line := range slices.Backward(location.Line) {
			f := line.Function
			if funcs[f] == nil {
				funcs[f] = &Func{f.Name, strings.ReplaceAll(f.Filename, `\`, "/"), int(f.StartLine)}
			}
			stack = append(stack, Call{funcs[f], int(line.Line), i < len(location.Line)-1})
		}
	}
	return stack
}

func isTruncated(stack []Call) bool {
	const allocatorDepth = 12 // at most
	return len(stack) >= maxDepth-allocatorDepth && stack[0].Name != "runtime.main" && stack[0].Name != "testing.tRunner"
}
