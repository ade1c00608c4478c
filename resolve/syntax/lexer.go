package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"headwater/resolve/dialect"
)

// source is a text with the rules by which it is read.
type source struct {
	text string
	// lower is text with its ASCII letters in lower case; keywords are matched against it.
	lower   string
	grammar *dialect.Grammar
	// backslash says whether a backslash escapes in a plain string.
	backslash bool
	// secondReading is set when a text that left its quoting open could not be
	// read the standard way. Backslashes then escape, and triple quotes make strings.
	secondReading bool
	// bracketsName is set when a text has shown that it puts names in brackets.
	bracketsName bool
	// quotedStrings is set where T-SQL's QUOTED_IDENTIFIER is off, so that "a" is a string.
	quotedStrings bool
}

type lexer struct {
	source
	pos             int
	tokens          []token
	open            []int32 // the parentheses not yet closed
	startsLine      bool
	hasPlaceholders bool
	inVersioned     bool   // inside /*!50001 ... */
	delimiter       string // set by MySQL's DELIMITER
	statementStart  int    // index of the current statement's first token
	statements      int    // those ended so far, without the folded ones
	inBlock         bool   // in PL/SQL, which SQL*Plus reads up to a lone slash
	inExecute       bool   // in SQL*Plus's EXECUTE, which ends with its line
	run             constantRun
	quoting         quotingSwitch
}

// tokenize appends the tokens of src to buffer, and an endOfText last. Excess, if set, names the limit that it stopped at.
func tokenize(src source, buffer []token) (tokens []token, excess string) {
	l := lexer{source: src, tokens: buffer, startsLine: true}
	l.hasPlaceholders = strings.Contains(src.lower, placeholderMark)
	for l.skipSpace(); l.pos < len(l.text); l.skipSpace() {
		if l.scan(); len(l.tokens)-l.statementStart > MaxTokens {
			l.dropStatement()
		}
		switch {
		case l.statements > MaxStatements:
			return l.tokens, tooMany
		case len(l.tokens) > MaxTextTokens:
			return l.tokens, tooLarge
		}
	}
	l.markGarbled()
	end := 0
	if n := len(l.tokens); n > 0 {
		end = int(l.tokens[n-1].end)
	}
	l.pos = end
	l.emit(endOfText, end)
	return l.tokens, ""
}

func (l *lexer) emit(kind tokenKind, end int) *token {
	l.tokens = append(l.tokens, token{})
	t := &l.tokens[len(l.tokens)-1]
	t.start, t.end, t.kind, t.startsLine = int32(l.pos), int32(end), kind, l.startsLine
	l.pos, l.startsLine = end, false
	return t
}

// byteAt is the lower-case byte at i, or 0 past the end.
func (s *source) byteAt(i int) byte {
	if i < len(s.lower) {
		return s.lower[i]
	}
	return 0
}

func (s *source) wordOf(t *token) string { return s.lower[t.start:t.end] }

// previous is the last token's text, or ";" at the start.
func (l *lexer) previous() string {
	if len(l.tokens) == l.statementStart {
		return ";"
	}
	return l.wordOf(&l.tokens[len(l.tokens)-1])
}

// touchesOperand reports whether a name or a closing bracket ends right here.
func (l *lexer) touchesOperand() bool {
	if len(l.tokens) == 0 {
		return false
	}
	last := &l.tokens[len(l.tokens)-1]
	if int(last.end) != l.pos {
		return false
	}
	if last.kind == symbolToken {
		c := l.text[last.start]
		return c == ')' || c == ']' || c == '}'
	}
	return last.kind != numberToken && last.class&reservedWord == 0
}

func (l *lexer) lineEnd(from int) int {
	if n := strings.IndexAny(l.text[from:], "\n\r"); n >= 0 {
		return from + n
	}
	return len(l.text)
}

func (l *lexer) skipSpace() {
	for l.pos < len(l.text) {
		switch c := l.text[l.pos]; {
		case c == ' ':
			l.pos = pastSpaces(l.text, l.pos+1)
		case c == '\n' || c == '\r':
			l.pos++
			l.startsLine = true
		case c < ' ':
			l.pos++
		case c >= utf8.RuneSelf:
			size := wideSpace(l.text[l.pos:])
			if size == 0 {
				return
			}
			l.pos += size
		case c != '-' && c != '/' && c != '#' && c != '*', !l.skipComment(c):
			return
		}
	}
}

func pastSpaces(text string, i int) int {
	for i+4 <= len(text) && text[i:i+4] == "    " {
		i += 4
	}
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}

// wideSpace is the size of the non-ASCII space or byte order mark that starts text, or 0.
func wideSpace(text string) int {
	if r, size := utf8.DecodeRuneInString(text); unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' {
		return size
	}
	return 0
}

func (l *lexer) skipComment(c byte) bool {
	next := l.byteAt(l.pos + 1)
	switch {
	case l.atDelimiter():
		return false
	case l.startsLine && strings.HasPrefix(l.text[l.pos:], cellSeparator):
		l.endBatch(l.lineEnd(l.pos))
	case c == '-' && next == '-',
		c == '/' && next == '/' && l.isComment(l.grammar.SlashComments, true),
		c == '#' && l.isComment(l.grammar.HashComments, l.previous() == ";" || !isWordByte(next) && next != '#' && next != '>'):
		l.pos = l.lineEnd(l.pos)
	case c == '/' && next == '*':
		l.skipBlockComment()
	case c == '*' && next == '/' && l.inVersioned:
		l.pos += 2
		l.inVersioned = false
	default:
		return false
	}
	return true
}

// isComment decides on a mark that is an operator in other dialects. By shape,
// it is a comment where an operator is not to be expected.
func (l *lexer) isComment(use dialect.Use, plausible bool) bool {
	if use != dialect.ByShape {
		return use == dialect.Always
	}
	previous := l.previous()
	return plausible && (l.startsLine || previous == "," || previous == ";" || previous == "(")
}

func (l *lexer) skipBlockComment() {
	body := l.pos + 2
	if l.grammar.VersionComments && l.byteAt(body) == '!' && isDigit(l.byteAt(body+1)) {
		l.pos, l.inVersioned = l.skipWhile(body+1, isDigit), true
		return
	}
	for depth := 1; depth > 0; {
		n := strings.IndexByte(l.text[body:], '*')
		switch {
		case n < 0:
			l.emit(unclosedToken, len(l.text))
			return
		case n > 0 && l.text[body+n-1] == '/' && l.grammar.NestedComments:
			depth++
		case l.byteAt(body+n+1) == '/':
			depth--
			body++
		}
		body += n + 1
	}
	l.startsLine = l.startsLine || strings.Contains(l.text[l.pos:body], "\n")
	l.pos = body
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isLetter(c byte) bool { return c-'a' < 26 || c == '_' || c >= utf8.RuneSelf }

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) }

func (s *source) skipWhile(i int, in func(byte) bool) int {
	for i < len(s.lower) && in(s.lower[i]) {
		i++
	}
	return i
}

func (l *lexer) scan() {
	switch c := l.lower[l.pos]; {
	case l.atDelimiter():
		l.endBatch(l.pos + len(l.delimiter))
	case isLetter(c):
		l.scanWord()
	case c == ',':
		l.emit(symbolToken, l.pos+1)
	case c == '(':
		l.open = append(l.open, int32(len(l.tokens)))
		l.emit(symbolToken, l.pos+1)
	case c == ')':
		l.emit(symbolToken, l.pos+1)
		l.closeParenthesis()
	case isDigit(c):
		l.scanNumber()
	default:
		l.scanByNext(c, l.byteAt(l.pos+1))
	}
}

// scanByNext scans a token whose first byte does not tell its kind.
func (l *lexer) scanByNext(c, next byte) {
	switch {
	case c == '.' && isDigit(next) && !l.touchesOperand():
		l.scanNumber()
	case c == '\'', c == '"' && (l.grammar.DoubleQuotedStrings || l.quotesString()):
		l.scanString(l.pos, l.backslash || l.inHiveDDL())
	case c == '"' && l.secondReading && l.atTripleQuote(l.pos):
		l.scanString(l.pos, true)
	case c == '"', c == '`':
		l.scanQuoted(quotedToken, l.pos+1, c, l.secondReading || c == '"' && l.inHiveDDL())
	case c == '[' && l.atBracketName():
		l.scanQuoted(quotedToken, l.pos+1, ']', false)
	case c == '$' && l.grammar.SQLPlus && l.skipDirective():
	case c == '$' && l.grammar.SQLPlus && l.startsLine && l.previous() == ";" && next == ' ':
		l.endBatch(l.lineEnd(l.pos)) // a command for the shell
	case c == '$':
		l.scanDollar()
	case (c == '&' || c == '<' && next == '%' || c == '@') && l.scanVariable(c):
	case c == '@':
		l.scanAt()
	case c == '#' && l.continuesTemporaryName(next):
		l.emitWord(l.wordEnd(l.pos + 2))
	case c == '\\':
		l.scanClientCommand()
	case (c == '%' || c == ':') && l.startsLine && l.previous() == ";" && isLetter(next) && l.scanMagic():
	case (c == '.' || c == '!') && l.startsLine && l.previous() == ";" && (isLetter(next) || l.grammar.SQLPlus):
		l.endBatch(l.lineEnd(l.pos)) // a command of SQLite's, DuckDB's, Snowflake's or Oracle's shell
	case c == '-' && (l.continuesCommand() || l.continuesLine()), c == '.' && l.grammar.SQLPlus && l.endsVariable(next):
		l.pos++
	default:
		l.scanSymbol(c)
	}
}

// continuesTemporaryName reports whether a # with next after it starts a name, as in T-SQL's #t.
func (l *lexer) continuesTemporaryName(next byte) bool {
	if isDigit(next) || next == '$' || next == '@' {
		return l.grammar.BracketNames != dialect.Never
	}
	return isLetter(next) || next == '#' && l.grammar.FreeOperators != dialect.Always
}

// plainBytes are those that are a part of a word in any dialect.
var plainBytes = func() (plain [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyz_0123456789" {
		plain[c] = true
	}
	return plain
}()

func (l *lexer) wordEnd(i int) int {
	for lower := l.lower; i < len(lower); i++ {
		switch c := lower[i]; {
		case plainBytes[c]:
		case c == 0 && isWordByte(l.byteAt(i+1)):
		case c <= ' ':
			return i
		case c >= utf8.RuneSelf && wideSpace(l.text[i:]) == 0:
		case c == '$' && l.byteAt(i+1) == '{':
			i = l.substitutionEnd(i) - 1
		case c == '$' && (l.byteAt(i+1) != '$' || l.grammar.DollarsInNames):
		case (c == '&' || c == '<') && l.variableEnd(i) > 0:
			i = l.variableEnd(i) - 1
		case c == '@' && l.grammar.AtInNames:
		case c == '#' && l.grammar.HashComments != dialect.Always && l.byteAt(i+1) != '>' && l.byteAt(i+1) != '-':
		default:
			return i
		}
	}
	return i
}

func (l *lexer) scanWord() {
	end := l.wordEnd(l.pos + 1)
	if end-l.pos <= 2 && l.scanPrefixedString(end) {
		return
	}
	if (l.startsLine || len(l.tokens) == l.statementStart) && l.scanLineCommand(end) {
		return
	}
	l.emitWord(end)
}

func (l *lexer) emitWord(end int) {
	word := l.lower[l.pos:end]
	if l.hasPlaceholders && HasPlaceholder(word) {
		l.emit(placeholderToken, end)
		return
	}
	afterDot := l.pos > 0 && l.text[l.pos-1] == '.'
	if t := l.emit(wordToken, end); !afterDot {
		t.class = classOf(word)
	}
}

func (l *lexer) scanDollar() {
	tagEnd := l.skipWhile(l.pos+1, isWordByte)
	switch {
	case l.byteAt(tagEnd) == '$' && !isDigit(l.byteAt(l.pos+1)):
		l.scanUntil(tagEnd+1, l.text[l.pos:tagEnd+1])
	case l.byteAt(l.pos+1) == '{':
		l.emit(variableToken, l.wordEnd(l.pos))
	case l.byteAt(l.pos+1) == '(' && l.byteAt(l.skipWhile(l.pos+2, isWordByte)) == ')':
		l.emit(variableToken, l.wordEnd(l.skipWhile(l.pos+2, isWordByte)+1))
	case tagEnd > l.pos+1:
		l.emit(variableToken, tagEnd)
	default:
		l.emit(symbolToken, tagEnd)
	}
}

func (l *lexer) scanAt() {
	name := l.pos + 1
	if l.byteAt(name) == '@' {
		name++
	}
	switch c := l.byteAt(name); {
	case c == '!' && l.grammar.SQLPlus:
		l.pos += 2 // as in sysdate@!, the link to this very database
	case l.grammar.AtOperator:
		l.scanSymbol('@')
	case len(l.tokens) == l.statementStart && l.startsLine:
		l.endBatch(l.lineEnd(l.pos)) // SQL*Plus runs another file
	case l.grammar.Stages, c == '~', c == '%':
		l.emit(variableToken, l.skipWhile(name, func(c byte) bool { return c > ' ' && !strings.ContainsRune(",;()", rune(c)) }))
	case isWordByte(c), c == '#', c == '$':
		l.emit(variableToken, l.wordEnd(name+1))
	case c == '`' && !l.touchesOperand():
		l.scanQuoted(variableToken, name+1, c, false)
	default:
		l.scanSymbol('@')
	}
}
