package types

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// Class is where a function may stand. One name can have several.
type Class uint8

// The classes.
const (
	Scalar Class = 1 << iota
	// Aggregate functions can also take OVER.
	Aggregate
	// Window functions must.
	Window
	// Generator functions make a row of each thing that they give, in a select list or in FROM.
	Generator
	// Table functions stand in FROM.
	Table
	// Keyword functions have no parentheses, as CURRENT_DATE.
	Keyword
	Operator
)

var classNames = map[string]Class{
	"scalar": Scalar, "aggregate": Aggregate, "window": Window, "generator": Generator,
	"table": Table, "keyword": Keyword, "operator": Operator,
}

// The same name can mean one thing in each of these.
const (
	inCalls = iota
	inFrom
	inKeywords
	inOperators
	namespaces
)

func (c Class) namespace() int {
	switch c {
	case Table:
		return inFrom
	case Keyword:
		return inKeywords
	case Operator:
		return inOperators
	}
	return inCalls
}

// strictness is how far a function's forms can be trusted to be all that there are.
type strictness uint8

const (
	incomplete strictness = iota
	// counted forms have every number of arguments that the function takes.
	counted
	complete
)

var strictnessNames = map[string]strictness{"": incomplete, "counted": counted, "complete": complete}

type section struct {
	class      Class
	strictness strictness
}

func newSection(header string) *section {
	class, strictness := cutAround(strings.Trim(header, "[]"), ",")
	return &section{lookUp(classNames, class), lookUp(strictnessNames, strictness)}
}

// Function is a built-in function or operator.
type Function struct {
	// Name is in the letter case of the dialect's manual.
	Name  string
	Class Class

	rules *Rules
	// number tells it from the dialect's others.
	number     int
	strictness strictness
	lines      []line
	// classes are those of each line.
	classes []Class
	// folder is the dialect that defined it, which one that includes it can override.
	folder string

	parse sync.Once
	forms []*form
	// constant is the result of every form, if they all have one and the same.
	constant *Type
}

// anyForm takes anything, and gives the unknown type.
const anyForm = "(...) ?"

// index notes a line of a section under each name that it starts with.
func (l *loader) index(entry line, in *section) {
	listed, form := entry.text, anyForm
	if in.class == Keyword {
		listed, form = cutAround(entry.text, ":")
		form = "() " + form
	} else if at := strings.IndexByte(entry.text, '('); at >= 0 {
		listed, form = entry.text[:at], entry.text[at:]
	}
	entry.text = form
	functions, folder := l.functions[in.class.namespace()], path.Dir(entry.file)
	for _, name := range names(listed) {
		key := strings.ToLower(name)
		f := functions[key]
		if f == nil || f.folder != folder {
			f = &Function{Name: name, rules: l.Rules, number: len(functions)*namespaces + in.class.namespace(), strictness: complete, folder: folder}
			functions[key] = f
		}
		f.Class |= in.class
		f.strictness = min(f.strictness, in.strictness)
		f.lines, f.classes = append(f.lines, entry), append(f.classes, in.class)
	}
}

// names splits a list at spaces. Quotes keep a name whole, and braces spell several as in a shell.
func names(list string) (found []string) {
	for i, part := range strings.Split(list, `"`) {
		if i%2 == 1 {
			found = append(found, part)
			continue
		}
		for name := range strings.FieldsSeq(part) {
			found = expandBraces(found, name)
		}
	}
	return found
}

func expandBraces(found []string, name string) []string {
	before, rest, ok := strings.Cut(name, "{")
	if !ok {
		return append(found, name)
	}
	choices, after, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		found = expandBraces(found, before+choice+after)
	}
	return found
}

func (f *Function) parsed() []*form {
	f.parse.Do(func() {
		for i, entry := range f.lines {
			parsed := f.parseForm(entry)
			f.forms = append(f.forms, parsed)
			if i == 0 {
				f.constant = parsed.result.fixed
			} else if parsed.result.fixed != f.constant {
				f.constant = nil
			}
		}
	})
	return f.forms
}

func (f *Function) parseForm(entry line) *form {
	defer entry.blame()
	return f.rules.parser(entry.text).form()
}

// Signatures gives each form in the data's notation, such as "(text, int4?) text".
func (f *Function) Signatures() []string {
	signatures := make([]string, len(f.lines))
	for i, entry := range f.lines {
		signatures[i] = entry.text
	}
	return signatures
}

// Is reports whether the function, which may be nil, has one of these classes.
func (f *Function) Is(classes Class) bool { return f != nil && f.Class&classes != 0 }

// Aggregates reports whether the first form that takes this many arguments is an aggregate's.
func (f *Function) Aggregates(arguments int) bool {
	if f == nil {
		return false
	}
	at := slices.IndexFunc(f.parsed(), func(form *form) bool { return form.takes(arguments, false) })
	return at >= 0 && f.classes[at] == Aggregate
}

// Function finds what a call in an expression names, in lower case. It is nil if that is no built-in.
func (r *Rules) Function(name string) *Function {
	if f := r.functions[inCalls][name]; f != nil {
		return f
	}
	for _, suffix := range r.combinators {
		if stem, ok := strings.CutSuffix(name, suffix); ok && r.Function(stem).Is(Aggregate) {
			return &Function{Name: name, Class: Aggregate, rules: r, lines: []line{{text: anyForm}}, classes: []Class{Aggregate}}
		}
	}
	return nil
}

// TableFunction does the same for a call in FROM.
func (r *Rules) TableFunction(name string) *Function { return r.functions[inFrom][name] }

// Keyword does the same for a function with no parentheses.
func (r *Rules) Keyword(name string) *Function { return r.functions[inKeywords][name] }

// Operator does the same for an operator, by the parser's name for it.
func (r *Rules) Operator(name string) *Function { return r.functions[inOperators][name] }

// Functions lists everything but the operators, by name.
func (r *Rules) Functions() (all []*Function) {
	for _, functions := range r.functions[:inOperators] {
		all = slices.AppendSeq(all, maps.Values(functions))
	}
	slices.SortStableFunc(all, func(a, b *Function) int { return strings.Compare(a.Name, b.Name) })
	return all
}
