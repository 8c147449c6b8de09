package views

import "bytes"

type style struct {
	trim, quote func([]byte) []byte
	cutter      cutter
}

type cutter interface{ cut([]byte) []byte }

type head struct{ n int }

func (h head) cut(text []byte) []byte { return text[:h.n] }

func newStyle() *style { return &style{bytes.TrimSpace, bytes.Clone, head{2}} }

func (s *style) trimmed() []byte {
	b := get("orc")
	defer put(b)
	return s.trim(b.Bytes()) // want `returns pooled memory after`
}

func badFuncField() { read(newStyle().trimmed()) }

func (s *style) quoted() []byte {
	b := get("orc")
	defer put(b)
	return s.quote(b.Bytes())
}

func goodFuncFieldCopies() { read(newStyle().quoted()) }

func (s *style) shorten(text []byte) []byte { return s.cutter.cut(text) }

func (s *style) short() []byte {
	b := get("orc")
	defer put(b)
	return s.shorten(b.Bytes()) // want `returns pooled memory after`
}

func badInterfaceInCallee() { read(newStyle().short()) }

var filters = map[string]func([]byte) ([]byte, error){
	"same": func(text []byte) ([]byte, error) { return text, nil },
	"copy": func(text []byte) ([]byte, error) { return bytes.Clone(text), nil },
}

func badTableOfFuncs() {
	b := get("orc")
	text, _ := filters["same"](b.Bytes())
	put(b)
	read(text) // want `pooled memory after`
}

type source interface{ Bytes() []byte }

func contents(s source) []byte { return s.Bytes() }

func badMethodOfPooledValue() {
	b := get("orc")
	text := contents(b)
	put(b)
	read(text) // want `pooled memory after`
}

func badMethodValue() {
	b := get("orc")
	all := b.Bytes
	text := all()
	put(b)
	read(text) // want `pooled memory after`
}

func borrow(use func([]byte)) {
	b := get("orc")
	defer put(b)
	use(b.Bytes())
}

func badKeptByCallback() {
	var kept []byte
	borrow(func(text []byte) { kept = text })
	read(kept) // want `pooled memory after`
}

func goodCopiedByCallback() {
	var kept []byte
	borrow(func(text []byte) { kept = append(kept, text...) })
	read(kept)
}
