package syntax

import (
	"headwater/resolve/dialect"
	"math"
	"regexp"
	"strings"
	"sync"
)

// Error is a statement that could not be read.
type Error struct {
	Span
	Message string
	// Target is the table that the statement creates or writes, if it got that far.
	Target TableName
	// Limit says that the text may be valid, and is past a limit on its size.
	Limit bool
	// NearVariable says that it may be valid once a client or a template has filled something in.
	NearVariable bool
}

// Script is the statements of one text. One that cannot be read is an Error,
// and costs no other its place.
type Script struct {
	Statements []Statement
	Errors     []Error
	// Mended are the mistakes that ParseUnfinished has read past.
	Mended []Error
	// Functions are those that the statements define.
	Functions []Signature
	// TableTypes are those of T-SQL that the statements define, each as the table that a variable of that type is.
	TableTypes []*Create
	// Skipped are placeholders that stood where no name can, as a whole clause
	// would, and were read as if absent.
	Skipped []Ident
	// Called holds the last names of the functions that are given more than constants. Borrow leaves it out.
	Called map[string]bool
	// RowOptions spell the clauses that decide rows but are not in the tree: sampling, time travel, FINAL and SETTINGS.
	RowOptions []Ident

	// parser is the one that read a borrowed script, if it did so at the first try.
	parser *parser
	// tables counts the names of tables that have been read, and ctes holds those that are a CTE's instead.
	tables int
	ctes   wordSet
	// calls names the functions called in routines, and binds are the parameters met in quoted statements.
	calls []string
	binds []*Variable
	// These say what the text shows of its quoting, where the dialect is not known.
	bracketNames, bracketArrays, quotedNames, backticks bool
	// dangling counts the mended mistakes that are a dot before a keyword.
	dangling int
	// statements counts those begun, in blocks and routines too.
	statements int
	// excess names the limit on size that the text is past, if any.
	excess string
}

// Parse reads every statement of text. The tree is the caller's to keep.
func Parse(text string, d *dialect.Dialect) *Script { return parse(text, d, &nodes{kept: true}) }

func parse(text string, d *dialect.Dialect, memory *nodes) *Script {
	if len(text) > math.MaxInt32 {
		return &Script{Errors: []Error{{Message: "the text is longer than 2 GB"}}}
	}
	src := source{text: text, lower: lowerASCII(text), grammar: &d.Grammar, backslash: d.Backslash == dialect.Always}
	script := parseScript(src, memory)
	if script.bracketNames && script.bracketArrays {
		// No dialect has both.
		src.bracketsName = true
		if named := parseScript(src, memory); len(named.Errors) <= len(script.Errors) {
			script = named
		}
	}
	// Whether \' ends a string shows only in whether the rest can be read.
	apostrophe := d.Backslash == dialect.ByShape && strings.Contains(text, `\'`) && escapedApostrophe.MatchString(text)
	if apostrophe || len(script.Errors) > 0 && d.Backslash == dialect.ByShape && openQuoting.MatchString(text) {
		src.backslash, src.secondReading = true, true
		if escaped := parseScript(src, memory); len(escaped.Errors) < len(script.Errors) || apostrophe && len(escaped.Errors) == 0 {
			script = escaped
		}
	}
	if len(script.Errors) == 0 || len(text) > maxReread {
		return script
	}
	for _, grammar := range d.OtherReadings() {
		other := parseScript(src.under(&grammar), memory)
		// A string that is never closed makes one error of many.
		if len(other.Errors) == 0 || len(other.Errors) < len(script.Errors) && len(other.Statements) > len(script.Statements) {
			if script = other; len(script.Errors) == 0 {
				break
			}
		}
	}
	return script
}

// maxReread is the size of the longest text that is tried in every grammar.
const maxReread = 1 << 20

// under gives the same text under another grammar.
func (s source) under(grammar *dialect.Grammar) source {
	return source{text: s.text, lower: s.lower, grammar: grammar, backslash: grammar.Backslash == dialect.Always}
}

// escapedApostrophe matches one within a word, where no string is likely to end.
var escapedApostrophe = regexp.MustCompile(`\pL\\'\pL`)

var openQuoting = regexp.MustCompile(`\\['"]|"""|'''`)

func parseScript(src source, memory *nodes) *Script {
	script := &Script{}
	if memory.kept {
		script.Called = map[string]bool{}
	}
	p := &parser{nodes: memory, source: src, script: script, variables: wordSet{}}
	if !memory.kept && !memory.used {
		script.parser, memory.used = p, true
	}
	if script.Statements = p.run((*parser).batches); script.excess != "" {
		return &Script{Errors: []Error{{Message: script.excess, Limit: true}}}
	}
	return script
}

// bytesPerToken is about what SQL has as people write it.
const bytesPerToken = 6

var tokenBuffers = sync.Pool{New: func() any { return new([]token) }}

// run splits the parser's text into tokens, and reads them with read.
func (p *parser) run(read func(*parser) []Statement) []Statement {
	buffer := tokenBuffers.Get().(*[]token)
	defer tokenBuffers.Put(buffer)
	var excess string
	if likely := min(len(p.text)/bytesPerToken, MaxTextTokens); likely > cap(*buffer) {
		*buffer = make([]token, 0, max(likely, 2*cap(*buffer)))
	}
	if *buffer, excess = tokenize(p.source, (*buffer)[:0]); excess != "" {
		p.script.excess = excess
		return nil
	}
	p.tokens, p.afterSkipped = *buffer, -1
	if p.grammar.KeywordNames || p.grammar.EitherQuoting {
		p.freeKeywords()
	}
	if p.grammar.EitherQuoting {
		p.noteQuoting()
	}
	p.seek(0)
	return read(p)
}
