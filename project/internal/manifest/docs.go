package manifest

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// docs holds the docs blocks by name.
type docs map[string][]docsBlock

type docsBlock struct {
	home string
	text func() string
}

func docsIn(contents []*content) docs {
	all := docs{}
	for _, c := range contents {
		for _, block := range c.blocks {
			if block.Kind == "docs" {
				text := sync.OnceValue(func() string { return docsText(block, c.written[block.BodyStart:block.BodyEnd]) })
				all[block.Name] = append(all[block.Name], docsBlock{c.home.name, text})
			}
		}
	}
	return all
}

// doc gives the text of the block that a package means by a name, perhaps with a package's.
func (l *loading) doc(from, wanted, name string) (text string, found bool) {
	block, ok := choose(l.stages.docs[name], func(b docsBlock) string { return b.home }, wanted, l.Name, from)
	if !ok {
		return "", false
	}
	return block.text(), true
}

// docsText renders a block, which has no names to use. One that cannot be rendered stays as written.
func docsText(block *template.Block, body string) string {
	if template.HasTags(body) {
		if t, err := block.Template(); err == nil {
			if result, err := t.Render(template.Options{}); err == nil {
				body = result.Text
			}
		}
	}
	return strings.TrimSpace(body)
}

var errNoDocs = errors.New("there is no docs block")

// docFunction is doc, as the descriptions of a package see it.
func (l *loader) docFunction(from string) template.Func {
	return func(_ *template.State, args template.Args) (template.Value, error) {
		names := asTexts(template.NewList(args.Positional...))
		if len(names) == 0 || len(names) > 2 {
			return nil, errors.New("doc() takes a block's name, or a package's and a block's")
		}
		name, wanted := names[len(names)-1], strings.Join(names[:len(names)-1], "")
		text, found := l.doc(from, wanted, name)
		l.restOn(func(later *loading) bool {
			now, there := later.doc(from, wanted, name)
			return now == text && there == found
		})
		if !found {
			return nil, fmt.Errorf("%w named %s", errNoDocs, name)
		}
		return text, nil
	}
}

// describe renders a description. One that cannot be rendered stays as written.
func (l *loader) describe(raw string, home home, place func() lineage.Place) string {
	text, err := l.renderDescription(raw, home)
	if err == nil {
		l.checkCalls(raw, home, true, place)
		return text
	}
	switch d := warning(lineage.CodeConfig, place(), "a description cannot be rendered", "this description cannot be rendered: %v", err); {
	case l.absent.loose || len(l.absent.withNodes) > 0:
	case errors.Is(err, errNoDocs), !l.env.Parses(raw):
		l.reportRefused(d)
	default:
		l.report(d)
	}
	return raw
}

func (l *loader) renderDescription(raw string, home home) (string, error) {
	if !template.HasTags(raw) {
		return raw, nil
	}
	value, err := l.env.Evaluate(raw, home.name, template.NewDict("doc", l.docFunction(home.name)))
	if err != nil {
		return raw, err
	}
	return dbt.Shown(value), nil
}
