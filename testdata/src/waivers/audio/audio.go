// Package audio is trusted as a whole, by a package that the roots import.
package audio

var voice *int

func Play() { voice = new(int) }
