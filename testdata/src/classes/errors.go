package classes

import "errors"

//hot:frame
func returnsError(negative int) error {
	if negative < 0 {
		return errors.New("negative") // want `^heap: .*\[error\]`
	}
	return nil
}

//hot:frame
func (w *world) handlesError(negative int) {
	if err := check(negative); err != nil {
		w.last = new(int) // want `^heap: .*\[error\]`
	}
}

//hot:frame
func (w *world) afterSuccess(n int) error {
	if err := check(n); err != nil {
		return err
	}
	w.last = new(int) // want `^heap: .*B \(hot`
	return nil
}

//hot:frame
func (w *world) beforeCheck(n int) error {
	w.last = new(int) // want `^heap: .*B \(hot`
	return check(n)
}

func (w *world) note() {
	w.last = new(int) // want `^heap: .*B \(hot`
}

//hot:frame
func (w *world) worstPathCounts(negative int) {
	if check(negative) != nil {
		w.note()
	}
	w.note()
}
