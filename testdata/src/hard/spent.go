package hard

// Each root allocates under a test that keeps coming out the same way, or loses a buffer under another name.

type slab struct {
	block []byte
	used  int
}

var offsetSlab slab

func (s *slab) refill() { s.block, s.used = make([]byte, 4*size), 0 } // want "^heap:"

//hot:frame steady
func slabByOffset() {
	s := &offsetSlab
	if s.used+size > len(s.block) {
		s.refill()
	}
	s.used += size
}

var slabBlock []byte

//hot:frame steady
func slabByLength() {
	if cap(slabBlock)-len(slabBlock) < size {
		slabBlock = make([]byte, 0, 2*size) // want "^heap:"
	}
	slabBlock = slabBlock[:len(slabBlock)+size]
}

var growingBlock []byte

// Excused: amortized.
//
//hot:frame steady
func slabThatGrows() {
	growingBlock = growingBlock[:0]
	for range 3 {
		if cap(growingBlock)-len(growingBlock) < size {
			growingBlock = make([]byte, 0, 2*cap(growingBlock)+4*size)
		}
		growingBlock = growingBlock[:len(growingBlock)+size]
	}
}

var neverEnlarged []byte

//hot:frame steady
func enlargedOnlySometimes() {
	if len(neverEnlarged) < size {
		kept = make([]byte, size) // want "^heap:"
		if size < 0 {
			neverEnlarged = kept
		}
	}
}

var mail struct{ in, out, spare, front, back []int }

//hot:frame steady
func swappedAndDropped() {
	mail.in = append(mail.in, 1) // want "^growth:"
	mail.in, mail.out = mail.out, mail.in
	mail.out, mail.spare = mail.spare, mail.out
	mail.spare = nil
}

// Excused: amortized.
//
//hot:frame steady
func swappedAndEmptied() {
	mail.front = append(mail.front, 1)
	mail.front, mail.back = mail.back, mail.front
	mail.back = mail.back[:0]
}

type waypoint struct {
	route []int
	next  *waypoint
}

var firstWaypoint = &waypoint{next: new(waypoint)}

//hot:frame steady
func grownIntoTheNextLink() {
	for w := firstWaypoint; w.next != nil; w = w.next {
		w.next.route = append(w.route, 1) // want "^growth:"
	}
}

type footpath struct{ marks []int }

var leftPath, rightPath footpath

//hot:frame steady
func grownFromEither() {
	from := &leftPath
	if size < 0 {
		from = &rightPath
	}
	rightPath.marks = append(from.marks, 1) // want "^growth:"
}

var (
	berths [2][]byte
	berth  int
)

//hot:frame steady
func indexMovesAfterTheTest() {
	berth = 0
	if berths[berth] == nil {
		berth++
		berths[berth] = make([]byte, size) // want "^heap:"
	}
}

type portrait struct {
	version int
	pixels  []byte
	isValid bool
}

var (
	portraitVersion int

	versioned = map[int]*portrait{0: {}}
	validated = map[int]portrait{0: {}}
	blanked   = map[int]*portrait{0: nil}
	portraits = map[int]*portrait{}
)

func isCurrent(id int) bool {
	p, ok := versioned[id]
	return ok && p.version == portraitVersion
}

//hot:frame steady
func helperRejectsAnOldEntry() {
	if portraitVersion++; !isCurrent(0) {
		versioned[0] = &portrait{version: portraitVersion} // want "^heap:"
	}
}

func isValidated(id int) bool { return validated[id].isValid }

//hot:frame steady
func helperReadsAFlagOfTheEntry() {
	if !isValidated(0) {
		validated[0] = portrait{pixels: make([]byte, size)} // want "^heap:"
	}
}

func blankedAt(id int) *portrait { return blanked[id] }

//hot:frame steady
func helperFindsABlankedEntry() {
	if blankedAt(0) == nil {
		blanked[0] = new(portrait) // want "^heap:"
	}
	blanked[0] = nil
}

func portraitAt(id int) *portrait {
	if p, ok := portraits[id]; ok {
		return p
	}
	return nil
}

// Excused: amortized.
//
//hot:frame steady
func helperOnlySearches() {
	if portraitAt(0) == nil {
		portraits[0] = new(portrait)
	}
}

var recentPortraits = []*portrait{{}}

//hot:frame steady
func fullListReplacesAnEntry() {
	portraitVersion++
	for _, p := range recentPortraits {
		if p.version == portraitVersion {
			return
		}
	}
	p := &portrait{version: portraitVersion} // want "^heap:"
	if len(recentPortraits) < 1 {
		recentPortraits = append(recentPortraits, p)
	} else {
		recentPortraits[0] = p
	}
}

var fullBlock []int

func startBlock() { fullBlock = make([]int, 0, 1) } // want "^heap:"

//hot:frame steady
func calleeStartsABlockOfOneSize() {
	if len(fullBlock) == cap(fullBlock) {
		startBlock()
	}
	fullBlock = fullBlock[:len(fullBlock)+1]
}

var inbox struct{ events []int }

func drainInto(to *[]int) { inbox.events, *to = (*to)[:0], inbox.events }

//hot:frame steady
func swappedWithATemporary() {
	inbox.events = append(inbox.events, 1) // want "^growth:"
	var events []int
	drainInto(&events)
}

var lanesOf struct{ used, other []int }

//hot:frame steady
func swappedOnlySometimes() {
	lanesOf.used = append(lanesOf.used, 1) // want "^growth:"
	if size < 0 {
		lanesOf.other = lanesOf.used
	}
	lanesOf.used = lanesOf.other
}

var layered = map[int]*portrait{0: {}}

func layeredAt(id int) *portrait { return layered[id] }

func currentAt(id int) *portrait {
	p := layeredAt(id)
	if p == nil || p.version != portraitVersion {
		return nil
	}
	return p
}

//hot:frame steady
func outerHelperRejectsAnOldEntry() {
	if portraitVersion++; currentAt(0) == nil {
		layered[0] = &portrait{version: portraitVersion} // want "^heap:"
	}
}

var rowsByID = map[int][]byte{0: nil}

//hot:frame steady
func entryCutAfterItsTest() {
	if len(rowsByID[0]) == 0 {
		rowsByID[0] = make([]byte, size) // want "^heap:"
	}
	rowsByID[0] = rowsByID[0][:0]
}

var askedBlock []byte

func startBlockOf(n int) { askedBlock = make([]byte, 0, n) } // want "^heap:"

//hot:frame steady
func calleeStartsABlockForTheRequest() {
	if cap(askedBlock)-len(askedBlock) < size {
		startBlockOf(size)
	}
	askedBlock = askedBlock[:len(askedBlock)+size]
}

type tank struct{ fuel, air []byte }

var tanks struct{ port, starboard tank }

func (t *tank) fillFuel() { t.fuel = make([]byte, size) } // want "^heap:"

func (t *tank) fillAir() { t.air = make([]byte, size) }

//hot:frame steady
func calleeFillsAnother() {
	if tanks.port.fuel == nil {
		tanks.starboard.fillFuel()
	}
}

// Excused: once.
//
//hot:frame steady
func calleeFillsTheSame() {
	if tanks.port.air == nil {
		tanks.port.fillAir()
	}
}

var deck = struct {
	cards []byte
	next  int
}{cards: make([]byte, 1)}

func deal() []byte { return make([]byte, size) } // want "^heap:"

//hot:frame steady
func indexWrapsToANewDeck() {
	if deck.next >= len(deck.cards) {
		deck.next -= len(deck.cards)
		deck.cards = deal()
	}
	deck.next += size
}
