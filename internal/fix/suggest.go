// Package fix finds edits that remove a finding and cannot change behaviour, and applies edits to files.
package fix

import (
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/source"
)

// Suggest sets the Fix of each finding that has none, where it can prove one safe.
func Suggest(prog *source.Program, findings []finding.Finding) {}
