package syntax

import (
	"cmp"
	"regexp"
	"strings"

	"headwater/resolve/dialect"
)

// statements reads up to one of the closing words, the end of the batch or the
// end of the text. A statement with a mistake is recorded and passed over.
func (p *parser) statements(closers ...string) []Statement {
	var list []Statement
	for {
		for p.accept(";") || p.atLonePlaceholder() || p.keepLabel(&list) {
			if p.atLonePlaceholder() {
				p.skipPlaceholder()
			}
		}
		if p.tok.kind <= endOfBatch || p.atAny(closers...) {
			return list
		}
		// Where semicolons are optional, only the parser can count.
		if p.script.statements++; p.script.statements > MaxStatements {
			p.script.excess = tooMany
			p.seek(len(p.tokens))
			return nil
		}
		if statement := p.recovering(func() Statement { return p.terminated(closers) }); statement != nil {
			list = append(list, statement)
		}
	}
}

// atLonePlaceholder reports whether a placeholder stands for whole statements here.
func (p *parser) atLonePlaceholder() bool {
	if !p.atPlaceholder() {
		return false
	}
	return p.endsAt(1) || p.peekToken(1).kind == placeholderToken || p.peekIs(1, statementWord) && p.peek(2) != "as"
}

// terminated reads a statement and checks that nothing is left of it.
func (p *parser) terminated(closers []string) Statement {
	statement := p.statement()
	p.skipPlaceholders()
	switch statement.(type) {
	case *Block, *Routine:
		return statement
	}
	if !p.atEnd() && !p.atAny(closers...) && (p.grammar.OptionalSemicolons == dialect.Never || !p.mayStartStatement()) && !p.afterSeparator() {
		p.lacks("the end of the statement")
		p.resynchronise(p.pos)
	}
	return statement
}

// separatorComment matches those at which tools for migrations split a file: Liquibase, Bun, Drizzle, goose, sql-migrate and Migratus.
var separatorComment = regexp.MustCompile(`(?m)^-- ?(changeset |\w+:split|> statement-breakpoint|\+(goose|migrate) statementend|;;)`)

// afterSeparator reports whether a comment has ended the statement in place of a semicolon.
func (p *parser) afterSeparator() bool {
	return separatorComment.MatchString(p.lower[p.peekToken(-1).end:p.tok.start])
}

func (p *parser) mayStartStatement() bool {
	return p.peekIs(0, statementWord) || p.atAny("select", "with") ||
		p.tok.startsLine && (p.atParenQuery() || p.peek(1) == ":" || inertWords[p.word])
}

// recovering runs read. On a mistake it records it, moves to the next statement and gives nil.
func (p *parser) recovering(read func() Statement) (statement Statement) {
	from, outerTarget := p.pos, p.target
	p.target, p.chain = nil, 0
	if mistake := p.attempt(func() { statement = read() }); mistake != nil {
		mistake = cmp.Or(p.missingAfterDot(from), mistake)
		p.resynchronise(from)
		// A garbled name explains whatever else is wrong with its statement.
		p.report(cmp.Or(p.garbled(p.tokens[from:p.pos]), mistake))
	}
	p.target = outerTarget
	return statement
}

func (p *parser) report(mistake *Error) {
	mistake.Target, mistake.NearVariable = p.target, p.nearVariable(mistake)
	if n := len(p.script.Errors); n == 0 || p.script.Errors[n-1].Start != mistake.Start {
		p.script.Errors = append(p.script.Errors, *mistake)
	}
}

// resynchronise moves past the broken statement that started at from. It does
// not stop at a SELECT, which is more likely a part of that statement.
func (p *parser) resynchronise(from int) {
	if p.pos == from {
		p.next()
	}
	isMerge := p.wordOf(&p.tokens[from]) == "merge"
	for cases := p.openCases(from); !p.atEnd(); p.advance(p.pastParens(0)) {
		switch {
		case p.word == "case":
			cases++
		case p.word == "end" && cases > 0:
			cases--
		case p.tok.startsLine && cases == 0 && !p.atAny("select", "with", "set", "else") && p.atNextStatement():
			if !isMerge || !p.atAny("insert", "update", "delete") {
				return
			}
		}
	}
}

// openCases counts the CASEs since from that have not met their END.
func (p *parser) openCases(from int) int {
	cases := 0
	for i := from; i < p.pos; i++ {
		switch p.wordOf(&p.tokens[i]) {
		case "case":
			cases++
		case "end":
			cases = max(cases-1, 0)
		}
	}
	return cases
}

func (p *parser) statement() Statement {
	outer := p.enter()
	p.skipLabel()
	statement := p.statementByWord(p.start())
	p.leave(outer)
	return statement
}

func (p *parser) statementByWord(start int32) Statement {
	if p.inRoutine && p.atBareAssignment() {
		return p.bareAssignment()
	}
	if p.atSettingCall() {
		p.next()
		return p.inert(start)
	}
	switch p.word {
	case "select", "with", "(", "from", "values", "table", "pivot", "unpivot", "pivot_wider", "pivot_longer",
		"insert", "update", "delete", "merge", "upsert":
		return p.queryOrChange(start)
	case "replace":
		if p.peekAny(1, "table", "view") {
			return p.create()
		}
		return p.queryOrChange(start)
	case "create":
		return p.create()
	case "define":
		if p.isName(2) {
			return p.create()
		}
	case "alter":
		return p.alter()
	case "rename", "exchange":
		return p.renameTables()
	case "drop":
		return p.drop()
	case "apply", "auto":
		if p.peek(2) == "into" {
			return p.applyChanges()
		}
	case "using":
		if p.peek(1) == "external" {
			return p.exportedQuery(start, nil) // after Athena's declarations of functions
		}
	case "cache":
		return p.cacheTable()
	case "copy":
		return p.copy()
	case "load", "bulk":
		return p.load()
	case "unload", "export":
		return p.unload()
	case "use":
		return p.use()
	case "set":
		return p.set()
	}
	if statement := p.procedural(start); statement != nil {
		return statement
	}
	if p.atPlaceholder() {
		return p.queryOrChange(start)
	}
	return p.inertStatement()
}

// inertWords start the statements that move no data between tables.
var inertWords = words(`grant revoke deny comment commit rollback savepoint save release start abort end analyze analyse
	vacuum explain describe desc show help truncate lock unlock reset unset discard refresh reindex cluster checkpoint listen
	unlisten notify deallocate close move call print raise raiserror throw signal resignal assert goto break continue leave
	iterate exit waitfor dbcc backup restore kill flush optimize repair check checksum purge msck uncache clear pragma attach
	detach install force summarize put get list ls remove rm undrop reassign security import system reconfigure revert
	setuser shutdown enable disable audit noaudit add fsck reorg generate sync cancel stop change xa handler binlog define
	undefine accept connect disconnect null await convert`)

func (p *parser) inertStatement() Statement {
	start := p.start()
	switch {
	case p.atAny("grant", "revoke", "deny", "audit", "noaudit"):
		// Privileges are named like statements.
		for !p.atEnd() && !p.atAny("to", "from") {
			p.skip()
		}
	case p.atAny("explain", "describe", "desc", "show", "summarize"):
		for p.next(); !p.atEnd(); {
			p.skip()
		}
	case p.word == "goto" && p.isName(1):
		p.next()
		return &Goto{Label: p.takeIdent(), Span: p.span(start)}
	case p.word == "call" && p.isName(1):
		p.next()
		return p.procedureCall(start)
	case inertWords[p.word]:
		p.next()
	case p.inRoutine && p.atProcedureCall(), p.grammar.GoBatches && p.atBatchCall():
		return p.procedureCall(start)
	default:
		p.expected("a statement")
	}
	return p.inert(start)
}

// atProcedureCall reports whether PL/SQL's call of a procedure by its bare name comes next.
func (p *parser) atProcedureCall() bool {
	n := 1
	for p.peekAny(n, ".", "(") {
		if p.peek(n) == "." {
			n += 2
		} else {
			n = p.pastParens(n)
		}
	}
	return p.isName(0) && p.peek(n) == ";"
}

// atBatchCall reports whether a procedure is called with no EXEC, as the first statement of a T-SQL batch may.
func (p *parser) atBatchCall() bool {
	if p.pos > 0 && p.peekToken(-1).kind != endOfBatch || !p.isName(0) {
		return false
	}
	isSystem := strings.HasPrefix(p.word, "sp_") && !p.atAny("sp_rename", "sp_executesql")
	return isSystem || p.peek(1) == "." && (p.endsAt(3) || p.peekToken(3).kind == variableToken)
}

// inert passes over the rest of a statement that is known to move no data.
func (p *parser) inert(start int32) Statement {
	p.skipStatement()
	return &Inert{p.span(start)}
}

// skipStatement passes over the rest of a statement, or up to one of stops.
func (p *parser) skipStatement(stops ...string) {
	for cases := 0; !p.atEnd() && !p.atAny(stops...) && (cases > 0 || !p.atNextStatement()); p.skip() {
		switch p.word {
		case "case":
			cases++
		case "end":
			cases--
		}
	}
}

// beforeClause are words after which a statement's first word is a part of a clause, as in ON DELETE.
var beforeClause = words("or for after before of as , union all except intersect instead do then with = .")

// atNextStatement reports whether, among words that are being passed over, a
// statement starts that no semicolon precedes.
func (p *parser) atNextStatement() bool {
	if p.tok.kind != wordToken || p.pos == 0 || p.tok.class&(statementWord|reservedWord|clauseWord) == 0 {
		return false
	}
	previous, next := p.peek(-1), p.peek(1)
	// ON also ends T-SQL's SET NOCOUNT ON.
	isEvent := p.atAny("delete", "update", "commit") && (!p.tok.startsLine || referentialActions[next])
	if beforeClause[previous] || previous == "on" && isEvent {
		return false
	}
	switch p.grammar.OptionalSemicolons {
	case dialect.Never:
		return p.tok.startsLine && (p.word == "create" || p.atAny("insert", "merge") && next == "into" || p.atAll("delete", "from") ||
			p.word == "update" && p.isName(1) && !referentialActions[next])
	case dialect.ByShape:
		if !p.tok.startsLine && (!p.inRoutine || p.word != "end" && p.word != "else") {
			return false
		}
	}
	switch p.word {
	case "select":
		return true
	case "else", "end":
		return p.inRoutine && previous != "row"
	case "with":
		return p.startsCTE(p.tokens[p.pos+1:])
	case "alter", "drop":
		return objectKinds[next] && next != "default"
	case "set":
		return p.peekToken(1).kind == variableToken || sessionSwitches[next] || p.peekAny(2, "on", "off") && next != "null"
	case "if":
		return !objectKinds[previous] && !p.peekAny(-1, "column", "constraint", "add")
	case "exec", "execute":
		return next != "as" && next != "function" && next != "procedure"
	case "return":
		return next != "into" && next != "bulk"
	case "merge":
		return next != "range"
	case "bulk":
		return next == "insert"
	case "rollback":
		return next != "immediate" && next != "after"
	}
	return p.tok.class&statementWord != 0 && next != "=" && next != ","
}

var (
	referentialActions = words("cascade set no restrict current_timestamp preserve delete drop")
	sessionSwitches    = words("identity_insert transaction rowcount dateformat datefirst language lock_timeout statistics")
)

// batches reads every statement up to the end of the text.
func (p *parser) batches() []Statement {
	list := p.statements()
	for p.tok.kind != endOfText {
		if statement := p.clientStatement(); statement != nil {
			list = append(list, statement)
		}
		p.next()
		clear(p.variables)
		list = append(list, p.statements()...)
	}
	return list
}
