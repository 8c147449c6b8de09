package arena

import (
	"bytes"
	"fmt"
	"io"
	"text/tabwriter"
)

// Stats describes how an arena has been used. Sizes are in bytes, include what
// spilled, and cover the values without pointers; [Arena.WriteSizing] reports
// on the reserved types too.
type Stats struct {
	Frames   uint64 // calls of Reset
	Capacity int    // as given to NewArena
	Used     int    // now

	// Percentiles of the finished frames' peaks, rounded up by at most 1/32.
	P50, P99, P999 int
	// Max is the exact highest peak, the current frame's included.
	Max int

	Spills   uint64 // requests of any type that went beyond the capacity
	Refusals uint64 // calls of TryNew and TryMakeSlice that returned false
}

// Stats returns the arena's figures. It allocates nothing.
//
//hot:frame
func (a *Arena) Stats() Stats {
	p := &a.bytePeaks
	p50, _ := p.percentile(500)
	p99, _ := p.percentile(990)
	p999, _ := p.percentile(999)
	return Stats{
		Frames:   a.frames,
		Capacity: int(a.bytes.limit),
		Used:     int(a.bytes.used),
		P50:      int(p50),
		P99:      int(p99),
		P999:     int(p999),
		Max:      int(p.highest(a.bytes.used)),
		Spills:   a.spills,
		Refusals: a.refusals,
	}
}

// WriteSizing writes a table of the peaks per frame, with how many frames would
// have spilled at each percentile, and then set-up code to paste, which allows
// for the maximum and a quarter more. It allocates, and returns w's error.
func (a *Arena) WriteSizing(w io.Writer) error {
	return measure([]*Arena{a}).write(w, "a := arena.NewArena(", "arena.Reserve[%s](a, %d)\n")
}

// A demand is one row of the sizing table.
type demand struct {
	name     string
	hiddenIn string // the package that alone can name the type, if the set-up cannot
	capacity uintptr
	peaks    peaks
}

func (d *demand) add(capacity uintptr, p *peaks, inUse uintptr) {
	d.capacity = max(d.capacity, capacity)
	d.peaks.add(p, inUse)
}

func (d *demand) recommended() uintptr {
	highest := d.peaks.highest(0)
	return min(highest+(highest+3)/4, maxBytes)
}

type sizing struct {
	bytes, cleanups  demand
	types            []*demand
	spills, refusals uint64
	maySpill         bool
}

// measure pools the frames of arenas that take turns at the same work.
func measure(arenas []*Arena) *sizing {
	s := &sizing{bytes: demand{name: "bytes"}, cleanups: demand{name: "Defer"}}
	byType := make(map[*rtype]*demand)
	for _, a := range arenas {
		s.spills += a.spills
		s.refusals += a.refusals
		s.maySpill = a.maySpill
		s.bytes.add(a.bytes.limit, &a.bytePeaks, a.bytes.used)
		s.cleanups.add(uintptr(a.cleanupLimit), &a.cleanupPeaks, 0)
		for _, r := range a.regions {
			if byType[r.typ] == nil {
				byType[r.typ] = &demand{name: sourceName(r.described.String()), hiddenIn: hiddenIn(r.described, a.maker)}
				s.types = append(s.types, byType[r.typ])
			}
			byType[r.typ].add(r.limit/r.typ.size, r.peaks, r.used/r.typ.size)
		}
	}
	return s
}

// write gives the reservations as options if reserveFormat is empty.
func (s *sizing) write(w io.Writer, constructorPrefix, reserveFormat string) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, "frames: %d, spills: %d, refusals: %d\n", s.bytes.peaks.frames, s.spills, s.refusals)
	if s.refusals > 0 {
		out.WriteString("Refused requests are not in the peaks.\n")
	}
	s.writeTable(&out)

	fmt.Fprintf(&out, "\n// The maximum, plus a quarter.\n%s%d", constructorPrefix, s.bytes.recommended())
	if s.maySpill {
		out.WriteString(", arena.WithSpill()")
	}
	if n := s.cleanups.recommended(); n > defaultDefers {
		fmt.Fprintf(&out, ", arena.WithDefers(%d)", n)
	}
	var reserves bytes.Buffer
	for _, d := range s.types {
		switch {
		case d.hiddenIn != "":
			fmt.Fprintf(&reserves, "// Pass the option of package %s too, for %d of %s.\n", d.hiddenIn, d.recommended(), d.name)
		case reserveFormat == "":
			fmt.Fprintf(&out, ", arena.WithReserve[%s](%d)", d.name, d.recommended())
		default:
			fmt.Fprintf(&reserves, reserveFormat, d.name, d.recommended())
		}
	}
	fmt.Fprintf(&out, ")\n%s", &reserves)
	_, err := w.Write(out.Bytes())
	return err
}

func (s *sizing) writeTable(out *bytes.Buffer) {
	rows := append([]*demand{&s.bytes}, s.types...)
	if s.cleanups.peaks.highest(0) > 0 {
		rows = append(rows, &s.cleanups)
	}
	out.WriteString("Peak per frame (and the frames that would spill at that size):\n")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "of\tcapacity\tp50\tp99\tp99.9\tmax")
	for _, d := range rows {
		fmt.Fprintf(table, "%s\t%d", d.name, d.capacity)
		for _, perMille := range []uint64{500, 990, 999} {
			capacity, over := d.peaks.percentile(perMille)
			fmt.Fprintf(table, "\t%d (%d)", capacity, over)
		}
		fmt.Fprintf(table, "\t%d (0)\n", d.peaks.highest(0))
	}
	table.Flush() // writing to a bytes.Buffer cannot fail
}
