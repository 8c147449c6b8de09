// Package directives holds directives that are misspelt, misplaced or stale.
package directives

import "strconv"

var (
	kept *int
	n    = 1000
)

// hot:frame // want `^directive: .*write //hot:frame`
func spaceAfterSlashes() {}

func capital() {
	// hot:Frame // want `^directive: .*write //hot:frame`
}

//hot:fame // want `^directive: .*write //hot:frame`
func misspelt() {}

func spaceAfterColon() {
	// hot: frame // want `^directive: .*write //hot:frame`
}

func blockComment() {
	/*hot:frame*/ // want `^directive: .*write //hot:frame`
}

//hot:frame stedy // want `^directive: .*"stedy"`
func unknownMode() {}

//hot:frame // want `^directive: .*attached to nothing`

func detached() {}

//hot:frame // want `^directive: .*attached to nothing`
var notAFunction int

//hot:frame // want `^directive: .*attached to nothing`
type notAFuncType struct {
	//hot:frame // want `^directive: .*attached to nothing`
	notAFuncField int
}

func insideBody() {
	//hot:frame // want `^directive: .*attached to nothing`
	n++
}

//hot:cold // want `^directive: .*needs a reason`
func coldWithoutReason() {}

//hot:cold -- never // want `^directive: .*attached to nothing`
var coldVariable int

//hot:scratch // want `^directive: .*attached to nothing`
func scratchFunction() {}

// The hot: prefix in prose is no directive, nor is hot:frame in the middle of a line.
func prose() {}

//hot:trust strconv.Itao -- misspelt // want `^directive: .*matches nothing`

//hot:trust strconv.NumError.Eror -- misspelt // want `^directive: .*matches nothing`

//hot:trust strconv.Quote // want `^directive: .*needs a reason`

//hot:trust -- no name // want `^directive: .*needs one name`

//hot:trust example.com/absent.Load -- its package is not in the build

//hot:trust strconv.NumError.Error -- matches

var _ = strconv.Itoa

func trustInBody() {
	//hot:trust strconv.Itoa -- not at the top level // want `^directive: .*top level of a file`
	n++
}

func allows() {
	kept = new(int) //hot:allow heep -- an unknown kind // want `^directive: .*"heep"`
	kept = new(int) //hot:allow heap // want `^directive: .*needs a reason`
	kept = new(int) //hot:allow -- no kind // want `^directive: .*needs a kind`
	kept = new(int) //hot:allow heap -- not hot, but it could be reported
	kept = new(int) //hot:allow box -- the wrong kind // want `^directive: .*stale`
	n++             //hot:allow heap -- stale // want `^directive: .*stale`
	//hot:allow heap -- above no statement // want `^directive: .*attached to nothing`
}

//hot:allow heap -- above a function // want "^directive:"
func allowOnFunction() {
	kept = new(int)
}

//hot:frame
func wellFormed() { n++ }
