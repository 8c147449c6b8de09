package classes

//hot:frame
func (w *world) lazyTable() {
	if w.table == nil {
		w.table = make([]int, 256) // want `^heap: .*\[once\]`
	}
}

//hot:frame
func (w *world) lazyByFlag() {
	if !w.ready {
		w.last = new(int) // want `^heap: .*\[once\]`
		w.ready = true
	}
}

//hot:frame
func (w *world) underOnce() {
	w.once.Do(func() {
		w.last = new(int) // want `^heap: .*\[once\]`
	})
}

var shared *world

func instance() *world {
	if shared != nil {
		return shared
	}
	shared = new(world) // want `^heap: .*\[once\]`
	return shared
}

//hot:frame
func singleton() { instance().ready = true }

var never *int

//hot:frame
func (w *world) checkNotSatisfied() {
	if never == nil {
		w.last = new(int) // want `^heap: .*B \(hot`
	}
}

var cache *int

//hot:frame
func rearmed() {
	if cache == nil {
		cache = new(int) // want `^heap: .*B \(hot`
	}
	cache = nil
}

var mesh *int

//hot:frame
func rebuiltWhenMissing() {
	if mesh == nil {
		mesh = new(int) // want `^heap: .*B \(hot`
	}
}

//hot:frame
func rearmedByOtherRoot() { mesh = nil }

//hot:frame
func (w *world) rare() {
	if n++; n%60 == 0 {
		w.last = new(int) // want `^heap: .*B \(hot`
	}
}
