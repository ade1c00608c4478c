package syntax

// closeParenthesis links a pair and notes if it holds a query, so that the
// parser never has to try both readings of "((".
func (l *lexer) closeParenthesis() {
	if len(l.open) == 0 {
		return
	}
	at := l.open[len(l.open)-1]
	l.open = l.open[:len(l.open)-1]
	opener, first := &l.tokens[at], &l.tokens[at+1]
	opener.closer = int32(len(l.tokens) - 1)
	if first.closer == 0 {
		if opener.holdsQuery = l.startsQuery(l.tokens[at+1:]); len(l.open) == 0 {
			l.foldRow(int(at))
		}
		return
	}
	switch l.wordOf(&l.tokens[first.closer+1]) {
	case ")":
		opener.holdsQuery = first.holdsQuery
	case "union", "intersect", "except", "minus":
		opener.holdsQuery = true
	case "order", "limit", "offset", "fetch", "|>":
		opener.holdsQuery = first.holdsQuery
	default:
		opener.holdsQuery = first.holdsQuery && l.aliasBeforePipe(l.tokens[first.closer+1:])
	}
}

// aliasBeforePipe reports whether tokens start with an alias and a pipe operator.
func (s *source) aliasBeforePipe(tokens []token) bool {
	if s.wordOf(&tokens[0]) == "as" {
		tokens = tokens[1:]
	}
	return len(tokens) > 1 && tokens[0].kind != symbolToken && s.wordOf(&tokens[1]) == "|>"
}

// startsQuery reports whether tokens start with a query's first word.
func (s *source) startsQuery(tokens []token) bool {
	for len(tokens) > 1 && tokens[0].kind == placeholderToken {
		tokens = tokens[1:]
		if word := s.wordOf(&tokens[0]); word == "union" || word == "," && s.startsCTE(tokens[1:]) || s.startsCTE(tokens) {
			return true
		}
	}
	if len(tokens) < 2 || tokens[0].kind != wordToken {
		return false
	}
	next := &tokens[1]
	switch s.wordOf(&tokens[0]) {
	case "select", "with", "from":
		return true
	case "values":
		return s.wordOf(next) == "(" || next.kind != symbolToken && next.class&(reservedWord|operatorWord) == 0
	case "table", "pivot", "unpivot", "pivot_wider", "pivot_longer":
		return next.holdsQuery && s.wordOf(&tokens[0]) != "table" || next.kind != symbolToken && next.class&reservedWord == 0
	}
	return false
}

// startsCTE reports whether tokens start with "name AS (".
func (s *source) startsCTE(tokens []token) bool {
	return len(tokens) > 2 && s.wordOf(&tokens[1]) == "as" && s.wordOf(&tokens[2]) == "(" && tokens[0].kind != symbolToken
}
