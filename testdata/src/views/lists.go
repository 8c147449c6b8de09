package views

import (
	"bytes"
	"slices"
)

func appended() (all [][]byte) {
	b := get("orc")
	defer put(b)
	all = append(all, b.Bytes())
	all = append(all, []byte("elf"))
	return all // want `returns pooled memory after`
}

func badAppended() { readAll(appended()) }

func appendedTo(all [][]byte) [][]byte {
	b := get("orc")
	defer put(b)
	return append(all, b.Bytes()) // want `returns pooled memory after`
}

func badAppendedToParameter() { readAll(appendedTo(nil)) }

func badLiteral() {
	b := get("orc")
	all := [][]byte{b.Bytes(), nil}
	put(b)
	read(all[0]) // want `pooled memory after`
}

func goodOtherElement() {
	b := get("orc")
	all := [][]byte{b.Bytes(), []byte("elf")}
	put(b)
	read(all[1])
}

func badFields() {
	b := get("orc elf")
	parts := bytes.Fields(b.Bytes())
	put(b)
	readAll(parts) // want `pooled memory after`
}

func split() [][]byte {
	b := get("orc,elf")
	defer put(b)
	return bytes.Split(b.Bytes(), []byte(",")) // want `returns pooled memory after`
}

func badSplit() { readAll(split()) }

func badSplitTail() {
	b := get("orc,elf")
	tail := bytes.SplitN(b.Bytes(), []byte(","), 2)[1:]
	put(b)
	read(tail[0]) // want `pooled memory after`
}

func badCut() {
	b := get("orc=elf")
	_, after, _ := bytes.Cut(b.Bytes(), []byte("="))
	put(b)
	read(after) // want `pooled memory after`
}

func badSequence() {
	b := get("orc elf")
	var all [][]byte
	for part := range bytes.FieldsSeq(b.Bytes()) {
		all = append(all, part)
	}
	put(b)
	readAll(all) // want `pooled memory after`
}

func badShallowClone() {
	b := get("orc elf")
	parts := slices.Clone(bytes.Fields(b.Bytes()))
	put(b)
	readAll(parts) // want `pooled memory after`
}

func clonedInPlace() [][]byte {
	b := get("orc elf")
	defer put(b)
	parts := bytes.Fields(b.Bytes())
	for i := range parts {
		parts[i] = bytes.Clone(parts[i])
	}
	return parts
}

func goodClonedInPlace() { readAll(clonedInPlace()) }

func cloneEach(parts [][]byte) {
	for i := range len(parts) {
		parts[i] = bytes.Clone(parts[i])
	}
}

func goodClonedByCallee() {
	b := get("orc elf")
	parts := bytes.Fields(b.Bytes())
	cloneEach(parts)
	put(b)
	readAll(parts)
}

func goodClonedIntoAnother() {
	b := get("orc elf")
	var all [][]byte
	for _, part := range bytes.Fields(b.Bytes()) {
		all = append(all, bytes.Clone(part))
	}
	put(b)
	readAll(all)
}

func goodEmptiedFirst() {
	b := get("orc")
	all := append([][]byte(nil), b.Bytes())
	readAll(all)
	put(b)
	readAll(append(all[:0], []byte("elf")))
}

type token struct {
	kind int
	text []byte
}

func lex(text []byte) (tokens []token) {
	for i, part := range bytes.Fields(text) {
		tokens = append(tokens, token{i, part})
	}
	return tokens
}

func badStructElements() {
	b := get("orc elf")
	tokens := lex(b.Bytes())
	put(b)
	read(tokens[1].text) // want `pooled memory after`
}

func goodPlainFieldOfElement() {
	b := get("orc elf")
	tokens := lex(b.Bytes())
	put(b)
	read([]byte{byte(tokens[1].kind)})
}

type document struct{ tokens []*token }

func parsed() *document {
	b := get("orc")
	defer put(b)
	d := new(document)
	d.tokens = append(d.tokens, &token{text: b.Bytes()})
	return d // want `returns pooled memory after`
}

func badNested() { read(parsed().tokens[0].text) }

func byName() map[string][]byte {
	b := get("orc elf")
	defer put(b)
	m := map[string][]byte{}
	for _, part := range bytes.Fields(b.Bytes()) {
		m[string(part)] = part
	}
	return m // want `returns pooled memory after`
}

func badMap() { read(byName()["orc"]) }

func badMapRange() {
	b := get("orc")
	m := map[int]any{1: b.Bytes()}
	put(b)
	for _, v := range m {
		read(v.([]byte)) // want `pooled memory after`
	}
}

func goodOtherKey() {
	b := get("orc")
	m := map[string][]byte{"view": b.Bytes(), "copy": bytes.Clone(b.Bytes())}
	put(b)
	read(m["copy"])
}

func replacedKey() map[string][]byte {
	b := get("orc")
	defer put(b)
	m := map[string][]byte{"name": b.Bytes(), "gone": b.Bytes()}
	delete(m, "gone")
	m["name"] = bytes.Clone(b.Bytes())
	return m
}

func goodReplacedKey() { read(replacedKey()["name"]) }

func clonedMap() map[string][]byte {
	b := get("orc")
	defer put(b)
	m := map[string][]byte{"name": b.Bytes()}
	for key, v := range m {
		m[key] = bytes.Clone(v)
	}
	return m
}

func goodClonedMap() { read(clonedMap()["name"]) }
