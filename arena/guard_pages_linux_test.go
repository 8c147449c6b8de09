//go:build arenaguard || arenastrict || arenafault

package arena

import (
	"syscall"
	"testing"
)

func TestProtectedPagesGiveTheirMemoryBack(t *testing.T) {
	page, err := mapPages(int(pageSize()))
	if err != nil {
		t.Fatal(err)
	}
	defer unmapPages(page)
	page[0] = 1
	if err := protectPages(page); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mprotect(page, syscall.PROT_READ); err != nil {
		t.Fatal(err)
	}
	if page[0] != 0 {
		t.Error("the system kept the page's contents")
	}
}
