package views

import (
	"bytes"
	"errors"
)

func ifSmall() []byte {
	b := get("orc")
	defer func() {
		if b.Cap() <= 1<<16 {
			put(b)
		}
	}()
	return b.Bytes() // want `returns pooled memory after`
}

func badIfSmall() { read(ifSmall()) }

func putIfSmall(b *bytes.Buffer) {
	if b.Cap() <= 1<<16 {
		put(b)
	}
}

func ifCalleeSaysSo() []byte {
	b := get("orc")
	defer func() { putIfSmall(b) }()
	return b.Bytes() // want `returns pooled memory after`
}

func badConditionInCallee() { read(ifCalleeSaysSo()) }

func unlessNil() []byte {
	b := get("orc")
	defer func() {
		if b == nil {
			return
		}
		put(b)
	}()
	return b.Bytes() // want `returns pooled memory after`
}

func badUnlessNil() { read(unlessNil()) }

func handedOver() []byte {
	b := get("orc")
	defer func() {
		if b != nil {
			put(b)
		}
	}()
	text := b.Bytes()
	b = nil
	return text
}

func goodSetToNilFirst() { read(handedOver()) }

func flagged(word string) []byte {
	b, isKept := get(word), false
	defer func() {
		if !isKept {
			put(b)
		}
	}()
	if len(word) < 3 {
		return b.Bytes() // want `returns pooled memory after`
	}
	isKept = true
	return b.Bytes()
}

func badFlagNotSet() { read(flagged("ox")) }

func onSuccess() (text []byte, err error) {
	b := get("orc")
	defer func() {
		if err == nil {
			put(b)
		}
	}()
	return b.Bytes(), nil // want `returns pooled memory after`
}

func badOnSuccess() {
	text, _ := onSuccess()
	read(text)
}

func validate(word string) error {
	if word == "" {
		return errors.New("empty")
	}
	return nil
}

func onFailure(word string) (text []byte, err error) {
	b := get(word)
	defer func() {
		if err != nil {
			put(b)
		}
	}()
	if len(word) > 8 {
		return b.Bytes(), nil
	}
	return b.Bytes(), validate(word)
}

func goodOnFailure() {
	if text, err := onFailure("orc"); err == nil {
		read(text)
	}
}

func onPanic() []byte {
	b := get("orc")
	defer func() {
		if cause := recover(); cause != nil {
			put(b)
			panic(cause)
		}
	}()
	return b.Bytes()
}

func goodOnPanic() { read(onPanic()) }

func unlessKept(keep bool) []byte {
	b := get("orc")
	defer func() {
		if !keep {
			put(b)
		}
	}()
	if keep {
		return b.Bytes()
	}
	return bytes.Clone(b.Bytes())
}

func goodSameTest() {
	read(unlessKept(true))
	read(unlessKept(false))
}

func putUnless(isKept *bool, b *bytes.Buffer) {
	if !*isKept {
		put(b)
	}
}

func flagByAddress() []byte {
	b, isKept := get("orc"), false
	defer putUnless(&isKept, b)
	isKept = true
	return b.Bytes()
}

func goodFlagByAddress() { read(flagByAddress()) }

func deferredOnOnePath(isPooled bool) []byte {
	b := get("orc")
	if isPooled {
		defer put(b)
	}
	return b.Bytes() // want `returns pooled memory after`
}

func badDeferredOnOnePath() { read(deferredOnOnePath(true)) }

type settings struct{ reuses bool }

func (s *settings) ifConfigured() []byte {
	b := get("orc")
	defer func() {
		if s.reuses {
			put(b)
		}
	}()
	return b.Bytes() // want `returns pooled memory after`
}

func badIfConfigured() { read((&settings{true}).ifConfigured()) }

type loan struct{ isDetached bool }

func (l *loan) detach() { l.isDetached = true }

func (l *loan) unlessDetached() []byte {
	b := get("orc")
	defer func() {
		if !l.isDetached {
			put(b)
		}
	}()
	l.detach()
	return b.Bytes()
}

func goodDetached() { read(new(loan).unlessDetached()) }

func allDeferred() (all [][]byte) {
	var held []*bytes.Buffer
	defer func() { putAll(held) }()
	for _, word := range words {
		b := get(word)
		held, all = append(held, b), append(all, b.Bytes())
	}
	return all // want `returns pooled memory after`
}

func badBatchDeferred() { readAll(allDeferred()) }
