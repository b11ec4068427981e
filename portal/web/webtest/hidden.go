package webtest

// Hidden reports whether an element is hidden, or inside a closed fold.
func (p *Page) Hidden(id string) bool {
	p.visitor.t.Helper()
	for n := p.element(id); n.Parent != nil; n = n.Parent {
		folded := n.Parent.Data == "details" && !has(n.Parent, "open") && n.Data != "summary"
		if folded || has(n, "hidden") {
			return true
		}
	}
	return false
}
