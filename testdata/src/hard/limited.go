package hard

var (
	newestOnly       = make([]int, 0, 1)
	footprints       []int16
	footprintsHandle = &footprints
)

// The test is of a limit, and the branch never brings the slice nearer to it.
//
//hot:frame steady
func belowLimitForEver() {
	if len(newestOnly) < 1000 {
		kept = make([]byte, size) // want "^heap:"
		newestOnly = append(newestOnly[:0], size)
	}
}

var latestOnly = make([]int, 0, 1)

//hot:frame steady
func emptiedBelowLimit() {
	if len(latestOnly) < 1000 {
		latestOnly = latestOnly[:0]
		latestOnly = append(latestOnly, size)
		kept = make([]byte, size) // want "^heap:"
	}
}

//hot:frame steady
func droppedBelowLimit() {
	if len(footprints) < 1000 {
		*footprintsHandle = nil
		footprints = append(footprints, 1) // want "^growth:"
	}
}

type carriageway struct{ rows [2][]int32 }

type blankCarriageway carriageway

var road carriageway

//hot:frame steady
func rowsDroppedThroughTwin() {
	road.rows[0] = append(road.rows[0][:0], 1, 2) // want "^growth:"
	*(*blankCarriageway)(&road) = blankCarriageway{}
}

var neverAppended []int

//hot:frame steady
func belowLimitBeforeRecoveredPanic() {
	defer func() { recover() }()
	if size > 0 {
		if len(neverAppended) < 1000 {
			kept = make([]byte, size) // want "^heap:"
		}
		panic("stop")
	}
}
