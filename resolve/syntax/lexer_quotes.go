package syntax

import (
	"strings"

	"headwater/resolve/dialect"
)

// scanPrefixedString reads N'a', E'a', r"a", q'[a]' and the like, whose prefix ends at quote.
func (l *lexer) scanPrefixedString(quote int) bool {
	prefix := l.lower[l.pos:quote]
	if prefix == "u" && l.byteAt(quote) == '&' {
		if l.byteAt(quote+1) == '"' {
			l.scanQuoted(quotedToken, quote+2, '"', false)
			return true
		}
		quote++
	}
	doubleQuotes := l.grammar.DoubleQuotedStrings || l.grammar.Backslash == dialect.ByShape && (prefix == "r" || prefix == "x")
	if c := l.byteAt(quote); c != '\'' && (c != '"' || !doubleQuotes) {
		return false
	}
	switch prefix {
	case "e":
		l.scanString(quote, true)
	case "r", "rb", "br":
		// A raw string's backslash is kept, but in BigQuery it still holds back the quote.
		l.scanString(quote, l.grammar.TripleQuotes)
	case "n", "b", "x", "u":
		l.scanString(quote, l.backslash)
	case "q", "nq":
		l.scanUntil(min(quote+2, len(l.text)), string([]byte{closingQuote(l.byteAt(quote + 1)), '\''}))
	default:
		return false
	}
	return true
}

// inHiveDDL reports whether Athena reads the current statement with Hive's parser.
func (l *lexer) inHiveDDL() bool {
	statement := l.tokens[l.statementStart:]
	if !l.grammar.HiveDDL || len(statement) < 2 {
		return false
	}
	switch verb, kind := l.wordOf(&statement[0]), l.wordOf(&statement[1]); verb {
	case "create":
		return kind == "external" || kind == "database" || kind == "schema" || kind == "table" && l.previous() == "comment"
	case "alter":
		return kind != "view"
	}
	return false
}

func closingQuote(opening byte) byte {
	if i := strings.IndexByte("[({<", opening); i >= 0 {
		return "])}>"[i]
	}
	return opening
}

func (l *lexer) scanUntil(from int, closing string) {
	if n := strings.Index(l.text[from:], closing); n >= 0 {
		l.emit(stringToken, from+n+len(closing))
		return
	}
	l.emit(unclosedToken, len(l.text))
}

func (s *source) atTripleQuote(i int) bool {
	quote := s.text[i]
	if s.byteAt(i+1) != quote || s.byteAt(i+2) != quote {
		return false
	}
	return s.grammar.TripleQuotes || s.secondReading && s.byteAt(i+3) != quote
}

func (l *lexer) scanString(quote int, backslash bool) {
	if !l.atTripleQuote(quote) {
		l.scanQuoted(stringToken, quote+1, l.text[quote], backslash)
		return
	}
	for i := quote + 3; i < len(l.text); i++ {
		if l.text[i] == '\\' {
			i++
		} else if l.text[i] == l.text[quote] && l.atTripleQuote(i) {
			l.emit(stringToken, i+3)
			return
		}
	}
	l.emit(unclosedToken, len(l.text))
}

// scanQuoted reads up to a closing quote that is not doubled.
func (l *lexer) scanQuoted(kind tokenKind, from int, closing byte, backslash bool) {
	if !backslash {
		from += max(0, strings.IndexByte(l.text[from:], closing))
	}
	for i := from; i < len(l.text); i++ {
		switch c := l.text[i]; {
		case c == '\\' && backslash, c == closing && i+1 < len(l.text) && l.text[i+1] == closing:
			i++
		case c == closing:
			l.emit(kind, i+1)
			return
		}
	}
	l.emit(unclosedToken, len(l.text))
}

// maxBracketName is the longest name that T-SQL allows.
const maxBracketName = 128

// atBracketName tells [a name] from an array or a subscript.
func (l *lexer) atBracketName() bool {
	if l.grammar.BracketNames != dialect.ByShape {
		return l.grammar.BracketNames == dialect.Always
	}
	rest := l.lower[l.pos+1 : min(l.pos+2+maxBracketName, len(l.lower))]
	content, after, closed := strings.Cut(rest, "]")
	previous := l.previous()
	switch {
	case !closed, content == "", l.touchesOperand(), previous == "array", strings.ContainsAny(content, "[\n"):
		return false
	case previous == ".", previous == "as", previous == "from", previous == "join":
		return true
	case strings.HasPrefix(after, ".["), l.bracketsName && !strings.ContainsAny(content, ",'"):
		return true
	case content == "null", content == "true", content == "false",
		strings.Contains(content, " for ") && strings.Contains(content, " in "):
		return false
	}
	if !strings.Contains(content, " (") && strings.Contains(content, "(") {
		return false
	}
	return !strings.ContainsAny(content, `,'"+*|:{.`) && strings.Trim(content, "0123456789- ") != ""
}

// unquoteName gives a quoted name's content.
func unquoteName(text string) string {
	if isLetter(text[0]|' ') && text[1] == '&' {
		text = text[2:]
	}
	return undouble(text[1:len(text)-1], text[len(text)-1:])
}

func undouble(content, quote string) string {
	if !strings.Contains(content, quote) {
		return content
	}
	return strings.ReplaceAll(content, quote+quote, quote)
}

// stringContent gives a string token's value, and the offset at which it starts.
// Of the backslash escapes, only those of quotes and backslashes are decoded.
func (s *source) stringContent(t *token) (string, int32) {
	text := s.text[t.start:t.end]
	if text[0] == '\'' && !s.backslash && strings.IndexByte(text[1:], '\'') == len(text)-2 {
		return text[1 : len(text)-1], t.start + 1
	}
	if text[0] == '$' {
		size := strings.IndexByte(text[1:], '$') + 2
		return text[size : len(text)-size], t.start + int32(size)
	}
	quote := text[len(text)-1:]
	at := strings.Index(text, quote)
	prefix, size := s.wordOf(t)[:at], 1
	switch {
	case strings.HasSuffix(prefix, "q"):
		return text[at+2 : len(text)-2], t.start + int32(at+2)
	case len(text)-at >= 6 && s.atTripleQuote(int(t.start)+at):
		size = 3
	}
	content, offset := text[at+size:len(text)-size], t.start+int32(at+size)
	switch {
	case strings.Contains(prefix, "r"):
		return content, offset
	case (s.backslash || prefix == "e") && strings.Contains(content, `\`):
		return unescape(content, quote[0]), offset
	}
	return undouble(content, quote), offset
}

func unescape(content string, quote byte) string {
	out := make([]byte, 0, len(content))
	for i := 0; i < len(content); i++ {
		if i+1 < len(content) {
			c, next := content[i], content[i+1]
			if c == '\\' && (next == '\\' || next == '\'' || next == '"') || c == quote && next == quote {
				i++
			}
		}
		out = append(out, content[i])
	}
	return string(out)
}
