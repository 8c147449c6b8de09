// Package atlas stands for an engine that the game's own module holds.
package atlas

var last *[48]byte

// Place allocates for all but the first image.
func Place(image int) {
	if image > 0 {
		last = new([48]byte)
	}
}
