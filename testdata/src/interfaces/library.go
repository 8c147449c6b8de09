package interfaces

import (
	"bytes"
	"io"
	"sort"
)

type meter struct{ bytes int }

func (m *meter) Write(p []byte) (int, error) { m.bytes += len(p); return len(p), nil }

type link struct {
	out    io.Writer
	packet [8]byte
}

var uplink = &link{out: &meter{}}

//hot:frame
func (uplink *link) ownWriter() { uplink.out.Write(uplink.packet[:]) }

//hot:frame
func (uplink *link) localPassedToInterface() {
	var packet [8]byte // want "^heap:"
	uplink.out.Write(packet[:])
}

var buffered io.Writer = new(bytes.Buffer)

//hot:frame
func libraryWriter() {
	buffered.Write(uplink.packet[:]) // want `^growth: .*bytes.growSlice.*\[amortized\]`
}

type offMap struct{}

func (offMap) Error() string { return "off the map" }

var failure error = offMap{}

//hot:frame
func ownError() int { return len(failure.Error()) }

type byDepth []int

func (s byDepth) Len() int { return len(s) }

func (s byDepth) Swap(i, j int) { s[i], s[j] = s[j], s[i] }

func (s byDepth) Less(i, j int) bool {
	kept = new(int) // want "^heap:"
	return s[i] < s[j]
}

var depths = byDepth{2, 1}

//hot:frame
func calledBackBySort() { sort.Sort(&depths) }
