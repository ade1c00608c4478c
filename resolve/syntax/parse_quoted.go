package syntax

import "strings"

// This file reads the statements that a string holds.

// quotedStatements reads the statements inside the string that comes next.
func (p *parser) quotedStatements(read func(*parser) []Statement) []Statement {
	return p.quoted().run(read)
}

// quoted takes a string, and gives a parser of the text in it.
func (p *parser) quoted() *parser {
	text, offset := p.stringContent(p.tok)
	src := p.source
	src.quotedStrings = p.grammar.GoBatches && p.quoting.isOff(&p.source, p.tokens[:p.pos])
	src.text, src.lower = text, lowerASCII(text)
	if written := p.text[offset:p.tok.end]; !strings.HasPrefix(written, text) {
		src.text = src.alignedWith(written)
		src.lower = lowerASCII(src.text)
	}
	p.next()
	// Each level copies its text, so far fewer are allowed than of other nesting.
	const levelCost = MaxDepth / 10
	return &parser{nodes: p.nodes, source: src, base: p.base + offset, script: p.script, depth: p.depth + levelCost, variables: p.variables}
}

// alignedWith makes up for the escapes that were taken out of a string, so that its tokens lie where they are written.
// It adds spaces only where they mean nothing: after other space, or after a comma.
func (s source) alignedWith(written string) string {
	tokens, _ := tokenize(s, nil)
	aligned := make([]byte, 0, len(written))
	// copied is how much of the text has been taken, and at the same place in what is written.
	copied, at := 0, 0
	for _, t := range tokens {
		start := int(t.start)
		if start <= copied || s.text[start-1] > ' ' && s.text[start-1] != ',' {
			continue
		}
		for _, c := range []byte(s.text[copied:start]) {
			isEscape := at+1 < len(written) && written[at+1] == c && (written[at] != c || c == written[len(written)-1] || c == '\\' && s.backslash)
			if at++; isEscape {
				at++
			}
		}
		aligned, copied = append(aligned, s.text[copied:start]...), start
		for len(aligned) < min(at, len(written)-1-len(s.text[start:])) {
			aligned = append(aligned, ' ')
		}
	}
	return string(aligned) + s.text[copied:]
}
