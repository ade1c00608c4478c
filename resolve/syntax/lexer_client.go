package syntax

import (
	"regexp"
	"strings"
)

// This file reads what clients such as psql, sqlcmd, mysql and SQL*Plus take
// out of a script before the server sees it.

func (l *lexer) atDelimiter() bool {
	return l.delimiter != "" && strings.HasPrefix(l.text[l.pos:], l.delimiter)
}

func (l *lexer) endBatch(end int) {
	if len(l.tokens) > l.statementStart {
		l.statements++
	}
	l.emit(endOfBatch, end)
	l.open, l.statementStart = l.open[:0], len(l.tokens)
}

// endStatement follows a semicolon, and passes over the rows of COPY ... FROM stdin.
func (l *lexer) endStatement() {
	statement := l.tokens[l.statementStart:]
	l.open, l.statementStart = l.open[:0], len(l.tokens)
	if len(statement) > 1 {
		l.statements++
	}
	if l.wordOf(&statement[0]) != "copy" {
		return
	}
	for i := range statement {
		if l.wordOf(&statement[i]) == "stdin" {
			if n := strings.Index(l.text[l.pos:], "\n\\."); n >= 0 {
				l.pos += n + len("\n\\.")
			}
			return
		}
	}
}

// maxCommandLine is how much of a line is looked at to tell if it is a client's command.
const maxCommandLine = 256

// restOfLine is what follows from on its line, without a comment or outer spaces.
func (l *lexer) restOfLine(from int) string {
	rest, _, _ := strings.Cut(l.text[from:min(from+maxCommandLine, len(l.text))], "\n")
	rest, _, _ = strings.Cut(rest, "--")
	return strings.TrimSpace(rest)
}

// scanLineCommand reads a client's command whose first word starts a line and ends at end.
func (l *lexer) scanLineCommand(end int) bool {
	if l.grammar.SQLPlus && l.previous() == ";" && l.scanSQLPlus(end) {
		return true
	}
	switch l.lower[l.pos:end] {
	case "go":
		if !l.grammar.GoBatches || strings.Trim(l.restOfLine(end), "0123456789; ") != "" || l.expectsName() {
			return false
		}
	case "delimiter":
		rest := l.restOfLine(end)
		if l.previous() != ";" || rest == "" || isLetter(rest[0]|' ') {
			return false
		}
		if l.delimiter = strings.Fields(rest)[0]; l.delimiter == ";" {
			l.delimiter = ""
		}
	case "prompt", "rem", "remark", "spool", "whenever":
		if l.previous() != ";" || strings.ContainsAny(l.restOfLine(end), ";=") && l.lower[l.pos] != 'w' {
			return false
		}
	case "define", "undefine", "set":
		rest := strings.ToLower(l.restOfLine(end))
		setting, _, _ := strings.Cut(rest, " ")
		isCommand := sqlPlusSettings[setting] && !strings.Contains(rest, "=") || l.lower[l.pos] != 's' && !strings.Contains(rest, "(") && !objectKinds[setting]
		if l.previous() != ";" || !l.grammar.DeclareSections || !isCommand || rest == "" || strings.Contains(rest, ";") {
			return false
		}
	case "source", "start":
		if l.previous() != ";" || !strings.HasSuffix(strings.ToLower(strings.TrimRight(l.restOfLine(end), "; ")), ".sql") {
			return false
		}
	case "col", "column", "ttitle", "btitle", "compute", "repheader", "repfooter", "variable", "var", "host", "pause", "timing":
		// With a semicolon, it may be a declaration in PL/SQL.
		rest := strings.ToLower(l.restOfLine(end))
		if l.previous() != ";" || !l.grammar.DeclareSections || rest == "" || strings.Contains(rest, ":=") ||
			strings.Contains(rest, ";") && !strings.Contains(rest, " format ") && !strings.Contains(rest, " new_value ") {
			return false
		}
		for strings.HasSuffix(l.restOfLine(end), " -") {
			end = l.skipWhile(l.lineEnd(end), func(c byte) bool { return c <= ' ' })
		}
	default:
		return false
	}
	l.endBatch(l.lineEnd(end))
	return true
}

var sqlPlusSettings = words(`serveroutput echo feedback verify timing heading pagesize linesize define termout trimspool arraysize
	copycommit long sqlblanklines`)

// continuesCommand reports whether the hyphen here carries one of SQL*Plus's own commands on to the next line.
func (l *lexer) continuesCommand() bool {
	statement := l.tokens[l.statementStart:]
	if len(statement) < 2 {
		return false
	}
	verb, next := l.wordOf(&statement[0]), l.wordOf(&statement[1])
	isCommand := verb == "copy" && (next == "from" || next == "to") || (verb == "exec" || verb == "execute") && next != "immediate"
	return isCommand && l.restOfLine(l.pos) == "-"
}

var includeCommand = regexp.MustCompile(`^(?i:\\(?:i|ir|include|include_relative|\.)\s|:r\s|@@?|source\s|start\s|\.read\s|!source\s|!load\s|%run\s)\s*(?:"([^"]+)"|'([^']+)'|([^\s;]+))`)

// clientStatement gives what the client's command here does to tables, or nil if that is nothing.
func (p *parser) clientStatement() Statement {
	if p.word == `\gexec` || strings.HasPrefix(p.word, `\gexec `) {
		return &Dynamic{Span: p.tokenSpan()}
	}
	if match := includeCommand.FindStringSubmatch(p.text[p.tok.start:p.tok.end]); match != nil {
		return &Include{Span: p.tokenSpan(), Path: match[1] + match[2] + match[3]}
	}
	return nil
}
func (l *lexer) expectsName() bool {
	previous := l.previous()
	return previous == "," || previous == "." || previous == "(" || previous == "by" || wordClasses[previous]&reservedWord != 0
}

// scanClientCommand reads one of psql's backslash commands, or MySQL's \N.
func (l *lexer) scanClientCommand() {
	next := l.byteAt(l.pos + 1)
	if line := l.restOfLine(l.pos); strings.HasPrefix(line, `\copy`) && strings.HasSuffix(line, "(") {
		l.pos++ // it runs over several lines, so it is read as COPY
		return
	}
	if l.previous() == ";" || isLetter(next) && (next != 'n' || isWordByte(l.byteAt(l.pos+2))) {
		l.endBatch(l.lineEnd(l.pos))
		return
	}
	l.emit(symbolToken, l.pos+1)
}

// cellSeparator parts the cells of an exported Databricks notebook.
const cellSeparator = "-- COMMAND ----------"

var sqlcmdCommands = words(":r :setvar :on :connect :out :error")

// scanMagic reads a command of sqlcmd, or a notebook's %language line with its cell if that is not SQL.
func (l *lexer) scanMagic() bool {
	end := l.wordEnd(l.pos + 1)
	switch word := l.lower[l.pos:end]; {
	case sqlcmdCommands[word]:
		end = l.lineEnd(end)
	case word[0] == ':':
		return false
	case word != "%sql":
		cell, _, _ := strings.Cut(l.text[end:], cellSeparator)
		end += len(cell)
	}
	l.endBatch(end)
	return true
}

var afterLoneSlash = words("create insert update delete merge alter drop begin declare select with grant revoke commit rollback truncate comment")

// atLoneSlash tells the slash that runs an Oracle statement from a division.
func (l *lexer) atLoneSlash() bool {
	if l.previous() == ";" {
		return true
	}
	if !l.startsLine || l.restOfLine(l.pos+1) != "" {
		return false
	}
	next := l.skipWhile(l.pos+1, func(c byte) bool { return c <= ' ' })
	for strings.HasPrefix(l.text[next:], "--") {
		next = l.skipWhile(l.lineEnd(next), func(c byte) bool { return c <= ' ' })
	}
	word := l.lower[next:l.wordEnd(next)]
	if l.grammar.SQLPlus && len(l.open) == 0 && l.pos > 0 && l.text[l.pos-1] == '\n' && (sqlPlusCommands[word] || executes[word] || inertWords[word] || l.byteAt(next) == '@' || l.byteAt(next) == '/' && l.restOfLine(next+1) == "") {
		return true
	}
	return next == len(l.text) || afterLoneSlash[word]
}
