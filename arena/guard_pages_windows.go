//go:build arenaguard || arenastrict || arenafault

package arena

import (
	"syscall"
	"unsafe"
)

const canProtect = true

const (
	memCommit   = 0x1000
	memReserve  = 0x2000
	memDecommit = 0x4000
	memRelease  = 0x8000
)

var (
	kernel32     = syscall.NewLazyDLL("kernel32.dll")
	virtualAlloc = kernel32.NewProc("VirtualAlloc")
	virtualFree  = kernel32.NewProc("VirtualFree")
)

func mapPages(size int) ([]byte, error) {
	address, _, err := virtualAlloc.Call(0, uintptr(size), memReserve|memCommit, syscall.PAGE_READWRITE)
	if address == 0 {
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), nil
}

// Pages that are reserved but not committed fault, and use no memory.
func protectPages(pages []byte) error {
	return freePages(pages, len(pages), memDecommit)
}

func unmapPages(pages []byte) error {
	return freePages(pages, 0, memRelease)
}

func freePages(pages []byte, size int, how uintptr) error {
	if ok, _, err := virtualFree.Call(uintptr(unsafe.Pointer(unsafe.SliceData(pages))), uintptr(size), how); ok == 0 {
		return err
	}
	return nil
}
