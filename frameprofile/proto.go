package frameprofile

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// The fields of pprof's profile.proto that subtract reads or writes. It copies the others.
const (
	profileSample   = 2
	profileLocation = 4
	profileString   = 6
	profilePeriod   = 12
	profileComment  = 13

	sampleLocation = 1
	sampleValue    = 2 // objects and bytes allocated, then those in use

	locationID      = 1
	locationAddress = 3
)

// A field of a protocol buffer is a number, or else some bytes. The runtime writes no other sort.
type field struct {
	tag    uint64
	number uint64
	bytes  []byte // nil for a number
}

type message []field

var errMalformed = errors.New("the runtime's profile has an unknown format")

func parse(data []byte) (m message, err error) {
	const numberType, bytesType = 0, 2
	for len(data) > 0 {
		key, n := binary.Uvarint(data)
		if n <= 0 {
			return nil, errMalformed
		}
		value, k := binary.Uvarint(data[n:])
		if k <= 0 {
			return nil, errMalformed
		}
		switch data = data[n+k:]; {
		case key&7 == numberType:
			m = append(m, field{tag: key >> 3, number: value})
		case key&7 == bytesType && value <= uint64(len(data)):
			m, data = append(m, field{tag: key >> 3, bytes: data[:value]}), data[value:]
		default:
			return nil, errMalformed
		}
	}
	return m, nil
}

func (m message) encode() (data []byte) {
	for _, f := range m {
		if f.bytes == nil {
			data = binary.AppendUvarint(binary.AppendUvarint(data, f.tag<<3), f.number)
		} else {
			data = append(binary.AppendUvarint(binary.AppendUvarint(data, f.tag<<3|2), uint64(len(f.bytes))), f.bytes...)
		}
	}
	return data
}

// numbers returns the values of a repeated field, packed or not.
func (m message) numbers(tag uint64) (all []uint64) {
	for _, f := range m.only(tag) {
		if f.bytes == nil {
			all = append(all, f.number)
		}
		for packed := f.bytes; len(packed) > 0; {
			value, n := binary.Uvarint(packed)
			if n <= 0 {
				break
			}
			all, packed = append(all, value), packed[n:]
		}
	}
	return all
}

func (m message) only(tag uint64) message { return m.filter(func(t uint64) bool { return t == tag }) }

func (m message) without(tag uint64) message {
	return m.filter(func(t uint64) bool { return t != tag })
}

func (m message) filter(keep func(tag uint64) bool) (kept message) {
	for _, f := range m {
		if keep(f.tag) {
			kept = append(kept, f)
		}
	}
	return kept
}

// A sample counts the objects of one size that one stack allocated.
type sample struct {
	message
	key           string // the same in every profile of the process
	objects, size uint64
}

func parseProfile(data []byte) (profile message, samples []sample, err error) {
	if profile, err = parse(data); err != nil {
		return nil, nil, err
	}
	addresses := map[uint64][]uint64{}
	for _, f := range profile.only(profileLocation) {
		location, err := parse(f.bytes)
		if err != nil {
			return nil, nil, err
		}
		for _, id := range location.numbers(locationID) {
			addresses[id] = location.numbers(locationAddress)
		}
	}
	for _, f := range profile.only(profileSample) {
		m, err := parse(f.bytes)
		values := m.numbers(sampleValue)
		if err != nil || len(values) != 4 {
			return nil, nil, errMalformed
		}
		if values[0] > 0 {
			key := []uint64{values[1] / values[0]}
			for _, id := range m.numbers(sampleLocation) {
				key = append(key, addresses[id]...)
			}
			samples = append(samples, sample{m, fmt.Sprint(key), values[0], key[0]})
		}
	}
	return profile, samples, nil
}

// subtract returns a profile of what was allocated between two others, with a comment. Its period is 1, which says
// that it has every allocation.
func subtract(after, before []byte, comment string) ([]byte, error) {
	_, earlier, err := parseProfile(before)
	if err != nil {
		return nil, err
	}
	profile, samples, err := parseProfile(after)
	if err != nil {
		return nil, err
	}
	counted := map[string]uint64{} // stacks that differ only within the runtime share a key
	for _, s := range earlier {
		counted[s.key] += s.objects
	}
	profile = profile.without(profileSample).without(profilePeriod)
	for _, s := range samples {
		old := min(counted[s.key], s.objects)
		if counted[s.key] -= old; old == s.objects {
			continue
		}
		objects := s.objects - old
		inUse := min(s.numbers(sampleValue)[2], objects)
		m := s.without(sampleValue)
		for _, value := range []uint64{objects, objects * s.size, inUse, inUse * s.size} {
			m = append(m, field{tag: sampleValue, number: value})
		}
		profile = append(profile, field{tag: profileSample, bytes: m.encode()})
	}
	return append(profile,
		field{tag: profilePeriod, number: 1},
		field{tag: profileComment, number: uint64(len(profile.only(profileString)))},
		field{tag: profileString, bytes: []byte(comment)},
	).encode(), nil
}
