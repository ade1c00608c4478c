package syntax

import "headwater/resolve/dialect"

// alias reads an optional name, with or without AS.
func (p *parser) alias() Ident {
	if p.accept("as") {
		if p.word == "from" && p.isName(1) && !p.startsClause(1) {
			p.expected("an alias")
		}
		return p.label()
	}
	if p.atPlaceholder() {
		if p.skipPlaceholders(); p.word == "as" {
			return p.alias()
		}
	}
	if p.atBareAlias() {
		return p.takeIdent()
	}
	return Ident{}
}

func (p *parser) atBareAlias() bool {
	if p.afterSkipped == p.pos && (p.tok.startsLine || p.peekAny(1, ".", "(", "as")) {
		return false
	}
	switch p.tok.kind {
	case quotedToken:
		return true
	case stringToken:
		return p.grammar.StringAliases
	case wordToken:
		if p.grammar.OptionalSemicolons != dialect.Never && p.tok.startsLine && p.peek(1) == ":" {
			return false
		}
		return p.tok.class&reservedWord == 0 && p.word != "case" && !p.startsClause(0)
	}
	return false
}

// startsClause reports whether the word n ahead, which could be an alias, is a keyword here.
func (p *parser) startsClause(n int) bool {
	class := p.peekToken(n).class
	if class&(clauseWord|joinWord|statementWord) == 0 {
		return false
	}
	if class&joinWord != 0 {
		return (p.grammar.GlobalJoins || !p.peekAny(n, "global", "paste")) && p.startsJoin(n) || p.startsSetOperator(n)
	}
	next := p.peek(n + 1)
	// No clause or statement goes on with these.
	if next == "where" || p.peekAny(n+1, "join", "left", "right", "inner", "full", "cross") && p.startsJoin(n+1) && p.peek(n) != "directed" {
		return false
	}
	switch p.peek(n) {
	case "group", "cluster", "distribute", "sort", "connect":
		return next == "by" || p.endsAt(n+1) && p.peek(n) == "group"
	case "order":
		return next == "by" || next == "siblings" || p.endsAt(n+1)
	case "partition":
		return next == "by" || next == "(" || next == "for"
	case "start":
		return next == "with"
	case "window":
		return p.peek(n+2) == "as"
	case "at", "before", "changes", "option", "match_recognize", "match_condition":
		if next == "(" {
			// An alias may have one of T-SQL's hints after it.
			return p.peek(n) == "option" || !tableHints[p.peek(n+2)] || !p.peekAny(n+3, ")", ",")
		}
		return p.peek(n) == "at" && p.startsOperand(n+1)
	case "version", "timestamp", "system_time", "system_version":
		return next == "as" && p.peek(n+2) == "of"
	case "force", "ignore":
		return next == "index" || next == "key"
	case "sample":
		return next == "(" || p.peekToken(n+1).kind == numberToken || samplingMethods[next]
	case "final":
		return false
	case "pivot", "unpivot":
		return next == "(" || next == "xml" || p.peek(n+2) == "nulls"
	case "log":
		return next == "errors"
	case "distributed":
		return next == "by" || next == "randomly" || next == "replicated"
	case "directed":
		return next == "join"
	case "settings":
		return p.peek(n+2) == "="
	case "comment":
		return p.peekToken(n+1).kind == stringToken
	case "format":
		return p.peekToken(n+1).kind == wordToken && p.peekToken(n+1).class&^typeWord == 0
	case "with", "using", "for", "not", "straight_join", "minus", "lateral":
		return next != "," && next != "from"
	case "delete", "insert", "merge", "fetch", "lock":
		return next != "," && next != ")" && (next != "from" || p.peekAny(n, "delete", "fetch"))
	case "end", "return", "commit", "rollback", "break", "continue", "begin", "throw", "loop", "do":
		return next != "," && next != ")" && next != "from" && next != "on"
	}
	if class&clauseWord == 0 && p.grammar.OptionalSemicolons == dialect.Never && !p.peekAny(n, "set", "use") {
		return p.peekToken(n).startsLine && p.isName(n+1) && !p.startsJoin(n+1) && !p.peekIs(n+1, clauseWord)
	}
	followsAlias := next == "," || next == ")" || p.peekIs(n+1, reservedWord) && next != "select" || p.startsJoin(n+1)
	return !followsAlias
}
