package objfile_test

import (
	"runtime"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
)

func FuzzParseArchive(f *testing.F) {
	f.Add(compile(f, "", samplePackage+"/lib", "-dwarf=false").archive)
	f.Add(archiveOf("__.PKGDEF", "odd", "_go_.o", objectHeader+magic))
	f.Fuzz(func(t *testing.T, data []byte) {
		files, err := objfile.ParseArchive(data)
		if (err == nil) == (len(files) == 0) {
			t.Fatalf("got %d files and %v", len(files), err)
		}
		for _, file := range files {
			readAll(t, file, len(data))
		}
	})
}

// FuzzPatchedObject overwrites a few bytes of a real file. That keeps the inputs small, and most of them
// get past the header.
func FuzzPatchedObject(f *testing.F) {
	object := compile(f, "js/wasm", samplePackage, "-dwarf=false").object()
	for at := 0; at < len(object); at += len(object) / 50 {
		f.Add(uint32(at), []byte{0xff, 0xff, 0xff, 0x7f})
	}
	f.Fuzz(func(t *testing.T, at uint32, patch []byte) {
		data := append([]byte(nil), object...)
		copy(data[at%uint32(len(data)):], patch)
		if file, err := objfile.Parse(data); err == nil {
			readAll(t, file, len(data))
		}
	})
}

// readAll uses every accessor, and follows every index that the file hands out.
func readAll(t *testing.T, file *objfile.File, size int) {
	follow := func(ref objfile.Ref) {
		switch ref.Kind {
		case objfile.Defined:
			file.Data(ref.Index)
			file.Symbol(ref.Index)
		case objfile.Named:
			file.Symbol(ref.Index)
		}
		if ref.Index < 0 {
			t.Fatalf("negative index in %+v", ref)
		}
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range file.NumDefs() {
		follow(objfile.Ref{Kind: objfile.Defined, Index: i})
		file.Start(i)
		file.IsWasmImport(i)
		file.IsWasmExport(i)
		for r := range file.Relocs(i) {
			follow(r.To)
		}
		for _, arch := range []string{"amd64", "arm64", "wasm"} {
			code, _ := file.Code(i, arch)
			for n, inlined := range code.Inlined {
				follow(inlined.Callee)
				if inlined.Parent < -1 || inlined.Parent >= n {
					t.Fatalf("inlined call %d has parent %d", n, inlined.Parent)
				}
			}
			for _, call := range code.Calls {
				follow(call.Callee)
				outermost(code, call)
			}
		}
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(1<<20+1000*size) {
		t.Fatalf("reading %d bytes allocated %d", size, used)
	}
}
