package site

import (
	"strings"

	"headwater/internal/docs/content"
)

// codeRefs give a node's texts by their places in a library.
type codeRefs struct {
	Source int `json:"source,omitempty"`
	SQL    int `json:"sql,omitempty"`
	// Line is where the node starts in its source, which it may share with others.
	Line int `json:"line,omitempty"`
	// Lacking are the ephemeral models that SQL is without.
	Lacking []string `json:"lacking,omitempty"`
}

// library holds each source file, each node's rendered SQL and each test's, once.
type library struct {
	texts []string
	// places count from 1, so that no text has place 0.
	places map[string]int
}

func newLibrary(b *content.Documentation) *library {
	l := &library{places: map[string]int{"": 0}}
	for _, p := range b.Pages {
		l.add(p.Node.Source)
		l.add(renderedSQL(p))
		for _, t := range p.Tests {
			l.add(t.SQL)
		}
	}
	return l
}

// renderedSQL is empty where the source says the same.
func renderedSQL(p *content.Page) string {
	if p.SQL.Text == strings.TrimSpace(p.Node.Source) {
		return ""
	}
	return p.SQL.Text
}

func (l *library) add(text string) {
	if _, held := l.places[text]; !held {
		l.texts = append(l.texts, text)
		l.places[text] = len(l.texts)
	}
}

func (l *library) refs(p *content.Page) codeRefs {
	n := p.Node
	refs := codeRefs{Source: l.places[n.Source], SQL: l.places[renderedSQL(p)], Lacking: p.SQL.Lacking}
	if n.Source != "" && n.Line <= strings.Count(n.Source, "\n")+1 {
		refs.Line = n.Line
	}
	return refs
}
