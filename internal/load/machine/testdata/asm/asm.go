// Package asm has assembly for amd64.
package asm

func direct()
func jumps(address uintptr)

func CallsDirect() { direct() }
func CallsJumps()  { jumps(0) }
