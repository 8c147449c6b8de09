//go:build (arenaguard || arenastrict || arenafault) && (linux || darwin)

package arena

import (
	"syscall"
	"unsafe"
)

const canProtect = true

func mapPages(size int) ([]byte, error) {
	return syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
}

func protectPages(pages []byte) error {
	// Only advice, to give the physical memory back: failure changes no result.
	syscall.Syscall(syscall.SYS_MADVISE, uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)), adviceToFree)
	return syscall.Mprotect(pages, syscall.PROT_NONE)
}

func unmapPages(pages []byte) error {
	return syscall.Munmap(pages)
}
