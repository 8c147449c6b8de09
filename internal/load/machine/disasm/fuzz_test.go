package disasm

import "testing"

func FuzzCalls(f *testing.F) {
	f.Add([]byte("\x48\x8d\x44\x24\x10\xe8\x00\x00\x00\x00\xc3"))
	f.Add([]byte("\xe0\x43\x00\x91\x00\x00\x00\x94"))
	f.Add([]byte("\x00\x02\x40\x03\x40\x02\x40\x20\x00\x0e\x00\x00\x0b" + wasmCall + "\x41\x00\x21\x00\x0c\x00\x0b\x0b\x0b"))
	f.Fuzz(func(t *testing.T, code []byte) {
		offsets := make([]int, len(code)+1)
		for i := range offsets {
			offsets[i] = i
		}
		for arch := range targets {
			for _, c := range (Func{Arch: arch, Code: code}).Calls(offsets) {
				if c.ThirdExceeds < 0 {
					t.Errorf("%s: a bound of %d", arch, c.ThirdExceeds)
				}
			}
		}
	})
}
