package hard

const motto = "a text that is longer than any buffer on the stack"

var shown []byte

type letter struct{ text []byte }

var outgoing letter

func (l *letter) write(lines int) {
	text := l.text[:0]
	defer func() { l.text = text }()
	for range lines {
		text = append(text, motto...)
	}
}

// Excused: amortized.
//
//hot:frame steady
func storedAtExit() { outgoing.write(3) }

var unlessLarge []byte

// Excused: amortized.
//
//hot:frame steady
func storedAtExitUnlessLarge() {
	text := unlessLarge[:0]
	defer func() {
		if cap(text) <= 1<<16 {
			unlessLarge = text
		}
	}()
	text = append(text, motto...)
}

var draft, fair struct{ text []byte }

//hot:frame steady
func storedElsewhereAtExit() {
	text := draft.text[:0]
	defer func() { fair.text = text }()
	text = append(text, motto...) // want "^growth:"
}

var rarelyStored []byte

//hot:frame steady
func storedAtSomeExits() {
	text := rarelyStored[:0]
	defer func() {
		if size < 0 {
			rarelyStored = text
		}
	}()
	text = append(text, motto...) // want "^growth:"
}

var deferredLate []byte

//hot:frame steady
func returnsBeforeDefer() {
	text := append(deferredLate[:0], motto...) // want "^growth:"
	if shown = text; size > 0 {
		return
	}
	defer func() { deferredLate = text }()
}

var overwritten []byte

//hot:frame steady
func restoredAtExit() {
	text := overwritten[:0]
	defer func() { overwritten = text }()
	overwritten = append(overwritten, motto...) // want "^growth:"
}

var rolledBack []byte

//hot:frame steady
func rolledBackBeforeExit() {
	text := rolledBack[:0]
	defer func() { rolledBack = text }()
	old := text
	text = append(text, motto...) // want "^growth:"
	shown, text = text, old
}

var flushed []byte

//hot:frame steady
func droppedByClosure() {
	text := flushed[:0]
	flush := func() { shown, text = text, nil }
	text = append(text, motto...) // want "^growth:"
	flush()
	flushed = text
}

type token struct{ kind uint16 }

var tokens, taken []token

func takeTokens(from *[]token) { taken, *from = *from, nil }

//hot:frame steady
func droppedByPointer() {
	list := tokens[:0]
	list = append(list, token{}) // want "^growth:"
	takeTokens(&list)
	tokens = list
}

var onlyShown []byte

//hot:frame steady
func grownCopyGoesElsewhere() {
	text := onlyShown[:0]
	shown = append(text, motto...) // want "^growth:"
	onlyShown = text
}

type scroll struct{ text []byte }

func (s *scroll) inscribe() {
	text := s.text[:0]
	defer func() { s.text = text }()
	text = append(text, motto...) // want "^growth:"
}

var unrolled scroll

//hot:frame steady
func restoredOverCallee() {
	text := unrolled.text[:0]
	defer func() { unrolled.text = text }()
	unrolled.inscribe()
}

var readAgain []byte

//hot:frame steady
func readAgainBeforeExit() {
	text := readAgain[:0]
	defer func() { readAgain = text }()
	text = append(text, motto...) // want "^growth:"
	shown = text
	text = readAgain
}

var onlyIfShort []byte

//hot:frame steady
func storedOnlyIfShort() {
	text := append(onlyIfShort[:0], motto...) // want "^growth:"
	if shown = text; len(text) < 16 {
		onlyIfShort = text
	}
}
