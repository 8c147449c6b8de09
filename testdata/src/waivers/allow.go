// Package waivers holds //hot:allow, //hot:cold and //hot:trust.
package waivers

var (
	kept  *int
	boxed any
	text  string
	ints  []int
	hook  func()
	n     = 1000
)
