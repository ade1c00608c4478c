package syntax

// quotingSwitch follows T-SQL's SET QUOTED_IDENTIFIER through a text's tokens.
type quotingSwitch struct {
	// seen counts the tokens that it has been through.
	seen int
	// set says that the text has set it, and off how.
	set, off bool
	// named says that the option has been named, and its value is to come.
	named bool
	// inRoutine is set in a batch that defines one, where the statement has no effect.
	inRoutine bool
}

// isOff reports whether "a" is a string after these tokens, which start with those that it was last given.
func (q *quotingSwitch) isOff(s *source, tokens []token) bool {
	for ; q.seen < len(tokens); q.seen++ {
		switch t := &tokens[q.seen]; t.kind {
		case endOfBatch:
			q.inRoutine = false
		case wordToken:
			switch word := s.wordOf(t); word {
			case "proc", "procedure", "trigger", "function":
				if q.seen > 0 {
					before := s.wordOf(&tokens[q.seen-1])
					q.inRoutine = q.inRoutine || before == "create" || before == "alter"
				}
			case "quoted_identifier":
				q.named = !q.inRoutine && q.seen > 0 && (s.wordOf(&tokens[q.seen-1]) == "set" || s.wordOf(&tokens[q.seen-1]) == ",")
			case "on", "off":
				if q.named {
					q.set, q.off, q.named = true, word == "off", false
				}
			}
		}
	}
	return q.off || !q.set && s.quotedStrings
}

// quotesString reports whether the double quote here starts a string, as the script has asked.
func (l *lexer) quotesString() bool {
	return l.grammar.GoBatches && l.quoting.isOff(&l.source, l.tokens)
}
