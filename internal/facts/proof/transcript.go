package proof

import "honnef.co/go/tools/go/ir"

// A transcript holds the questions that Provers were asked, with their answers. A function has many contexts
// that differ in nothing that a proof can use, and most proofs fail slowly.
//
// An answer depends on the questions before it, which use up the allowance. So it is reused only after the
// same series, and is then what the Prover would have found.
type transcript struct {
	question
	answer any
	next   []*transcript
}

type question struct {
	name string
	at   ir.Instruction
	of   ir.Value
	size int64
}

// recall answers a question from the transcript, or else works out those that it has skipped, and then this one.
func recall[T any](p *Prover, q question, work func() T) T {
	if p.transcript == nil {
		p.transcript = cached(&p.context.Cache.transcripts, maxTranscripts, p.context.key(p.fn), func() *transcript { return new(transcript) })
	}
	for _, next := range p.transcript.next {
		if next.question == q {
			p.transcript, p.skipped = next, append(p.skipped, func() { work() })
			return next.answer.(T)
		}
	}
	for _, skipped := range p.skipped {
		skipped()
	}
	answer := work()
	next := &transcript{question: q, answer: answer}
	p.transcript.next = append(p.transcript.next, next)
	p.transcript, p.skipped = next, nil
	return answer
}
