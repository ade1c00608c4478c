package template

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"headwater/template/internal/syntax"
)

// Block is a top-level block of a macro, snapshot, test or docs file. Its body
// is parsed on first use. It is safe for concurrent use.
type Block struct {
	// Kind is macro, test, snapshot, materialization or docs. A data_test is a test.
	Kind string
	// Name is as written: a test has no test_ prefix.
	Name string
	Path string
	// Start and End enclose the block with its tags; BodyStart and BodyEnd, without.
	Start, End, BodyStart, BodyEnd int

	source      string
	found       syntax.Block
	macro, body parsedOnce
	// costly says that some call has taken long enough to be worth a CallCache.
	costly atomic.Bool
}

type parsedOnce struct {
	once     sync.Once
	template Template
	err      *Error
}

// ParseBlocks finds the blocks of a SQL file and, as dbt does, ignores what lies
// between them. Each error is an *Error for a block whose end cannot be found;
// the other blocks are still returned.
func ParseBlocks(path, source string) ([]*Block, []error) { return parseBlocks(path, source, false) }

// ParseDocs is ParseBlocks for the docs blocks of a Markdown file.
func ParseDocs(path, source string) ([]*Block, []error) { return parseBlocks(path, source, true) }

func parseBlocks(path, source string, inDocs bool) ([]*Block, []error) {
	found, faults := syntax.FindBlocks(source, inDocs)
	blocks := make([]*Block, len(found))
	for i, b := range found {
		blocks[i] = &Block{
			Kind: b.Keyword, Name: b.Name, Path: path, source: source, found: b,
			Start: b.Start, End: b.End, BodyStart: b.BodyStart, BodyEnd: b.BodyEnd,
		}
		if b.Keyword == "data_test" {
			blocks[i].Kind = "test"
		}
	}
	var errs []error
	for _, fault := range faults {
		errs = append(errs, syntaxError(path, source, fault))
	}
	return blocks, errs
}

func (b *Block) parse(into *parsedOnce, parse func(string, syntax.Block) (*syntax.Function, *syntax.Error)) (*Template, *Error) {
	into.once.Do(func() {
		root, err := parse(b.source, b.found)
		if into.template = (Template{b.Path, b.source, root}); err != nil {
			into.err = syntaxError(b.Path, b.source, err)
		}
	})
	return &into.template, into.err
}

// Text returns the block as written, with its tags.
func (b *Block) Text() string { return b.source[b.Start:b.End] }

// Template returns the body as a template, with offsets in the whole file.
func (b *Block) Template() (*Template, error) {
	t, err := b.parse(&b.body, syntax.ParseBody)
	if err != nil {
		return nil, err
	}
	return t, nil
}

// CheckMacro gives the error that dbt meets in reading a macro that nothing calls, or nil.
func (b *Block) CheckMacro() error {
	t, err := b.parse(&b.macro, syntax.ParseMacro)
	if err != nil {
		if fault, ok := errors.AsType[*syntax.Error](err); ok && fault.OnUse {
			return nil
		}
		return err
	}
	for i, param := range t.root.Params {
		if i > 0 && param.Default == nil && t.root.Params[i-1].Default != nil {
			return &Error{Path: b.Path, Range: Range{b.Start, b.BodyStart}, Err: fmt.Errorf("the parameter '%s' has no default, and follows one that has", param.Name)}
		}
	}
	return nil
}

// Macro returns a macro, test or materialization block as a Callable that finds its names in
// globals, or in its caller's Globals when that is nil. A syntax error in the
// block is reported by each call.
func (b *Block) Macro(globals Globals) *Macro { return &Macro{block: b, globals: globals} }
