package objfile_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
)

const (
	magic        = "\x00go120ld"
	objectHeader = "go object linux amd64\n\n!\n"
	firstOffset  = len(magic) + 8 + 4 // after the fingerprint and the flags
)

// object returns the compiler's object file, which is the last member of the archive.
func (c *compiled) object() []byte { return c.archive[bytes.LastIndex(c.archive, []byte(magic)):] }

// archiveOf takes pairs of a name and contents.
func archiveOf(members ...string) []byte {
	b := []byte("!<arch>\n")
	for m := range slices.Chunk(members, 2) {
		b = fmt.Appendf(b, "%-48s%-10d`\n%s%s", m[0], len(m[1]), m[1], "\x00"[:len(m[1])%2])
	}
	return b
}

func TestParseArchiveRefuses(t *testing.T) {
	object := string(compile(t, "", samplePackage+"/lib", "").object())
	patched := func(at int, value uint32) string {
		b := []byte(object)
		binary.LittleEndian.PutUint32(b[at:], value)
		return string(b)
	}
	block := func(n int) int { return int(binary.LittleEndian.Uint32([]byte(object[firstOffset+4*n:]))) }
	const defs, relocIndex, relocs = 3, 11, 14
	goArchive := func(object string) []byte { return archiveOf("_go_.o", objectHeader+object) }
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"empty":                {nil, "not a package archive"},
		"export data":          {[]byte("go object linux amd64\n$$B\nu"), "not a package archive"},
		"no members":           {archiveOf(), "no compiled Go code"},
		"only export data":     {archiveOf("__.PKGDEF", objectHeader), "no compiled Go code"},
		"only assembly":        {goArchive(patched(firstOffset-4, 4)), "no compiled Go code"},
		"foreign object":       {archiveOf("_go_.o", "\x7fELF"), "not a Go object file"},
		"half a member header": {goArchive(object)[:30], "truncated"},
		"negative size":        {bytes.Replace(archiveOf("a", "xx"), []byte("2 "), []byte("-2"), 1), "truncated"},
		"newer format":         {goArchive(strings.Replace(object, "go120ld", "go128ld", 1)), "upgrade zeroalloc-lint"},
		"half an object":       {goArchive(object[:len(object)/2]), "truncated"},
		"blocks out of order":  {goArchive(patched(firstOffset+4*defs, 0)), "damaged"},
		"name out of range":    {goArchive(patched(block(defs), 1<<30)), "damaged"},
		"index out of range":   {goArchive(patched(block(relocIndex)+4, 1<<30)), "damaged"},
		"unknown package":      {goArchive(patched(block(relocs)+15, 1<<20)), "damaged"},
	} {
		if _, err := objfile.ParseArchive(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, c.want)
		}
	}
	files, err := objfile.ParseArchive(archiveOf("__.PKGDEF", "odd", "_go_.o", objectHeader+object, "_x001.o", "\x7fELF"))
	if len(files) != 1 || err != nil {
		t.Errorf("an archive with C code: got %d files and %v, want 1 file", len(files), err)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	c := compile(t, "", samplePackage+"/lib", "")
	for size := range len(c.archive) - 1 { // the last byte may be padding
		if _, err := objfile.ParseArchive(c.archive[:size]); err == nil {
			t.Fatalf("accepted %d of the archive's %d bytes", size, len(c.archive))
		}
	}
	for size := range len(c.object()) - 1 {
		if _, err := objfile.Parse(c.object()[:size]); err == nil {
			t.Fatalf("accepted %d of the object's %d bytes", size, len(c.object()))
		}
	}
}

func TestReadBuiltinsRefuses(t *testing.T) {
	goroot := t.TempDir()
	if _, err := objfile.ReadBuiltins(goroot); err == nil {
		t.Error("accepted a GOROOT without source")
	}
	dir := filepath.Join(goroot, "src", "cmd", "internal", "goobj")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "builtinlist.go"), []byte("package goobj"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := objfile.ReadBuiltins(goroot); err == nil {
		t.Error("accepted an empty list")
	}
}
