package syntax

import (
	"regexp"
	"slices"
	"strings"

	"headwater/resolve/dialect"
)

// This file reads the variables that a client fills in before the server sees the text.

// substitutionEnd finds the end of the ${name} at i, which Hive and Spark replace before parsing.
func (l *lexer) substitutionEnd(i int) int {
	end := l.skipWhile(i+2, func(c byte) bool { return isWordByte(c) || c == ':' || c == '.' || c == '-' })
	if l.byteAt(end) == '}' {
		return end + 1
	}
	return i + 1
}

var (
	cliVariable     = regexp.MustCompile(`^(<% *[\w.]+ *%>|&\{ *[\w.]+ *\})`)
	extensionSchema = regexp.MustCompile(`^@extschema(:\w+)?@`)
)

// variableEnd finds the end of the variable at i, or gives 0: &name and &{name} of SQL*Plus and SnowSQL, or <% name %> of Snowflake CLI.
func (l *lexer) variableEnd(i int) int {
	if next := l.byteAt(i + 1); (next == '%' || next == '{') && l.grammar.Ampersands != dialect.Never {
		if match := cliVariable.FindString(l.lower[i:]); match != "" {
			return i + len(match)
		}
	}
	name := i + 1
	if l.byteAt(name) == '&' {
		name++
	}
	if l.lower[i] != '&' || l.grammar.Ampersands != dialect.Always || !isWordByte(l.byteAt(name)) {
		return 0
	}
	end := l.skipWhile(name, isWordByte)
	// SQL*Plus joins what follows a dot to the variable. Before a letter, people mean a schema and its table.
	if l.grammar.SQLPlus && l.byteAt(end) == '.' && (l.byteAt(end+1) == '_' || l.byteAt(end+1) == '$') {
		end++
	}
	return end
}

// endsVariable reports whether the dot here only marks the end of one of SQL*Plus's variables, as the first in &owner..t does.
func (l *lexer) endsVariable(next byte) bool {
	if isWordByte(next) || next == '*' || next == '"' || next == '&' || !l.touchesOperand() {
		return false
	}
	return strings.HasSuffix(strings.TrimRightFunc(l.previous(), func(c rune) bool { return isWordByte(byte(c)) }), "&")
}

// scanVariable reads such a variable with the rest of its word, or the @extschema@ of a Postgres extension's script.
func (l *lexer) scanVariable(c byte) bool {
	if c != '@' {
		if l.variableEnd(l.pos) == 0 {
			return false
		}
		l.emit(variableToken, l.wordEnd(l.pos))
		return true
	}
	if l.byteAt(l.pos+1) != 'e' {
		return false
	}
	match := extensionSchema.FindString(l.lower[l.pos:])
	if match != "" {
		l.emit(wordToken, l.pos+len(match))
	}
	return match != ""
}

// IsSubstitution reports whether a name is, or starts with, a client's variable.
func IsSubstitution(name string) bool {
	return len(name) > 1 && (name[0] == '&' || name[0] == '$' && (name[1] == '{' || name[1] == '(') || name[:2] == "<%")
}

// atSubstitution reports whether a client's variable comes next.
func (p *parser) atSubstitution() bool { return p.tok.kind == variableToken && IsSubstitution(p.word) }

// templateMark matches what other tools fill in: &name, @name.table, {{ anything }}, {name}, <name>, %%NAME%%, ?NAME, Grafana's $__macro and PL/SQL's $IF.
var templateMark = regexp.MustCompile(`^(&&?\w|@&|@\w+\.\w|\{\{-? *\.|\{\{[^{}\n]+\}\}|\{\w+\}|<(Parameters\.[^<>\n]+|[A-Za-z][\w-]*)>|\$__\w|%%\w|\?[A-Z][A-Z_]+\b|(?i:\$if\b))`)

// nearVariable reports whether a mistake is at, or just after, something that stands for other text.
func (p *parser) nearVariable(mistake *Error) bool {
	const reach = 3
	at, _ := slices.BinarySearchFunc(p.tokens, mistake.Start-p.base, func(t token, start int32) int { return int(t.start - start) })
	for i := min(at, len(p.tokens)-1); i >= max(0, at-reach); i-- {
		t := &p.tokens[i]
		if i < at && (t.kind == endOfBatch || p.wordOf(t) == ";") {
			break
		}
		isMark := t.kind == variableToken && IsSubstitution(p.wordOf(t)) || templateMark.MatchString(p.text[t.start:])
		if isMark && (i == at || p.wordOf(&p.tokens[i+1]) != ".") {
			return true
		}
	}
	// A mark in double braces may be longer than that.
	before := p.text[:min(max(0, int(mistake.Start-p.base)), len(p.text))]
	before = before[max(0, len(before)-maxCommandLine):]
	return strings.LastIndex(before, "{{") > max(strings.LastIndex(before, "}}"), strings.LastIndexByte(before, '\n')) &&
		strings.Contains(p.text[mistake.Start-p.base:min(int(mistake.Start-p.base)+maxCommandLine, len(p.text))], "}}")
}
