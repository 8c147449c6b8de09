package objfile

// InlinedCallees returns the functions that are inlined into function i. It decodes no line tables.
func (f *File) InlinedCallees(i int) []Ref {
	inlined, _ := f.inlined(i) // Code reports a damaged list
	refs := make([]Ref, len(inlined))
	for j, call := range inlined {
		refs[j] = call.Callee
	}
	return refs
}
