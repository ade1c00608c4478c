package syntax

import (
	"regexp"
	"strings"
)

// This file reads what SQL*Plus, and the compiler of PL/SQL, take out of a script.

// abbreviations lists the words that may be cut short anywhere after their bar.
func abbreviations(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		least, rest, _ := strings.Cut(word, "|")
		for n := range len(rest) + 1 {
			set[least+rest[:n]] = true
		}
	}
	return set
}

var (
	// sqlPlusCommands end with their line, and move no data.
	sqlPlusCommands = abbreviations(`acc|ept archive attr|ibute bre|ak bti|tle cl|ear col|umn comp|ute conn conne connec connect def|ine desc|ribe disc|onnect
		ed|it exit ho|st passw|ord pau|se pri|nt pro|mpt quit rem|ark repf|ooter reph|eader set sho|w shutdown spo|ol sta|rt startup
		timi|ng tti|tle undef|ine var|iable whenever`)
	remarks  = abbreviations("pro|mpt rem|ark")
	executes = abbreviations("exec|ute")

	blockStart = regexp.MustCompile(`^(declare|begin|create\s+(or\s+replace\s+)?((non)?editionable\s+)?(procedure|function|package|trigger|type))\b`)
	// foreignSource starts a statement that runs to a lone slash, and is not SQL.
	foreignSource = regexp.MustCompile(`^create\s+(or\s+replace\s+)?(and\s+\w+\s+)?(noforce\s+)?(java\s+source|mle\s+module)\b`)
	loneSlash     = regexp.MustCompile(`(?m)^[ \t]*/[ \t\r]*$`)
)

// scanSQLPlus reads a command whose first word starts a statement and ends at end. Within PL/SQL, such a word may as well be a name.
func (l *lexer) scanSQLPlus(end int) bool {
	word, rest := l.lower[l.pos:end], l.lower[l.pos:]
	switch {
	case l.inBlock || l.inExecute:
		return false
	case word == "create" && foreignSource.MatchString(rest):
		end = len(l.text)
		if at := loneSlash.FindStringIndex(rest); at != nil {
			end = l.pos + at[1]
		}
		l.endBatch(end)
		return true
	case executes[word] && !strings.HasPrefix(strings.ToLower(l.restOfLine(end)), "immediate"):
		// Where its parentheses go on to other lines, it was written for a client that waits for the semicolon.
		if last := l.commandLineEnd(end); strings.Count(l.text[end:last], "(") == strings.Count(l.text[end:last], ")") {
			l.scanExecute(end, last)
			return true
		}
		return false
	case !sqlPlusCommands[word]:
		l.inBlock = blockStart.MatchString(rest)
		return false
	case remarks[word]:
		l.endBatch(l.lineEnd(end))
		return true
	}
	line := strings.ToLower(l.restOfLine(end))
	if setting, _, _ := strings.Cut(line, " "); word == "set" && (setting == "transaction" || setting == "role" || strings.HasPrefix(setting, "constraint")) || strings.HasPrefix(line, ":=") {
		return false
	}
	l.endBatch(l.commandLineEnd(end))
	return true
}

// scanExecute reads a command from its first word to the end of its last line, where it needs no semicolon.
func (l *lexer) scanExecute(wordEnd, last int) {
	l.emitWord(wordEnd)
	l.inExecute = true
	for l.skipSpace(); l.pos < last && len(l.tokens)-l.statementStart <= MaxTokens; l.skipSpace() {
		l.scan()
	}
	l.inExecute = false
	startsLine := l.startsLine
	l.endBatch(l.pos)
	l.startsLine = startsLine
}

// commandLineEnd is the end of the first line that no hyphen carries on.
func (l *lexer) commandLineEnd(from int) int {
	for {
		end := l.lineEnd(from)
		if line := strings.TrimRight(l.text[from:end], " \t"); !strings.HasSuffix(line, "-") || strings.HasSuffix(line, "--") || end == len(l.text) {
			return end
		}
		from = l.skipWhile(end, func(c byte) bool { return c <= ' ' })
	}
}

// continuesLine reports whether the hyphen here only carries a line on, as SQL*Plus has it do, since it cannot be a minus.
func (l *lexer) continuesLine() bool {
	if !l.grammar.SQLPlus || l.restOfLine(l.pos) != "-" {
		return false
	}
	next := l.byteAt(l.skipWhile(l.pos+1, func(c byte) bool { return c <= ' ' }))
	return l.inExecute || strings.IndexByte(",)|;", next) >= 0 || l.previous() == "values"
}

var (
	directive = regexp.MustCompile(`^\$(?:(?:if|elsif)\b(?s:.*?)\$then|else|end|error\b(?s:.*?)\$end)\b`)
	// beforeStatement are the words after which a statement or a declaration starts.
	beforeStatement = words("; is as declare begin then else loop exception")
)

// skipDirective passes over a mark of conditional compilation between statements, so that those of every branch count.
func (l *lexer) skipDirective() bool {
	match := directive.FindString(l.lower[l.pos:])
	if match == "" || strings.HasPrefix(match, "$if") && !beforeStatement[l.previous()] {
		return false
	}
	l.pos += len(match)
	return true
}
