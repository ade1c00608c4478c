package syntax

import (
	"strings"
	"unicode/utf8"

	"headwater/resolve/dialect"
)

// longSymbols lists, by first byte, the symbols of several bytes, longest
// first. ">>" is left as two, since it also closes two type arguments.
var longSymbols = [utf8.RuneSelf][]string{
	'<': {"<<->>", "<<->", "<->>", "<=>", "<->", "<#>", "<+>", "<<=", "<<|", "<<%", "<%", "<=", "<>", "<<", "<@"},
	'>': {">="},
	'!': {"!~~*", "!~~", "!~*", "!=", "!~", "!<", "!>"},
	'=': {"=>", "=="},
	':': {"::", ":="},
	'|': {"||/", "|>>", "|&>", "|=|", "||", "|>", "|/"},
	'-': {"->>", "-|-", "->"},
	'#': {"#>>", "#>", "#-"},
	'~': {"~~~", "~~*", "~~", "~*", "~="},
	'@': {"@@@", "@>", "@@", "@?"},
	'?': {"?::", "?|", "?&", "??"},
	'&': {"&&&", "&<|", "&&", "&<", "&>"},
	'^': {"^@", "^="},
	'*': {"**"},
	'%': {"%>>", "%>"},
	'/': {"//"},
}

func (l *lexer) scanSymbol(c byte) {
	if c == '/' && l.atLoneSlash() {
		l.endBatch(l.pos + 1)
		l.inBlock = false
		return
	}
	size := 1
	for _, symbol := range longSymbols[c] {
		if strings.HasPrefix(l.text[l.pos:], symbol) {
			size = len(symbol)
			break
		}
	}
	// In a<@b, the @ is a variable's.
	if next := l.byteAt(l.pos + size); size == 2 && l.text[l.pos+1] == '@' && c != '@' && !l.grammar.AtOperator && (isWordByte(next) || next == '@') {
		size = 1
	}
	if l.grammar.FreeOperators != dialect.Never {
		size = max(size, l.freeOperator())
	}
	if l.emit(symbolToken, l.pos+size); c == ';' && !l.inLogin() {
		l.endStatement()
	}
}

// inLogin reports whether a semicolon parts the strings of OPENROWSET's login.
func (l *lexer) inLogin() bool {
	if len(l.open) == 0 || l.open[len(l.open)-1] == 0 {
		return false
	}
	return l.wordOf(&l.tokens[l.open[len(l.open)-1]-1]) == "openrowset"
}

func isOperatorByte(c byte) bool { return strings.IndexByte("+-*/<>=~!@#%^&|?", c) >= 0 }

// freeOperator gives the size of the operator that starts here as Postgres reads it, or 0 to leave that to longSymbols.
func (l *lexer) freeOperator() int {
	const longest, leastByShape = 63, 4
	end := l.pos
	for end-l.pos < longest && isOperatorByte(l.byteAt(end)) && !strings.HasPrefix(l.text[end:], "--") && !strings.HasPrefix(l.text[end:], "/*") {
		end++
	}
	// What ends the run may be a sign, or a client's parameter.
	run := strings.TrimRight(l.text[l.pos:end], "+-?%@")
	if run == ">>" || l.grammar.FreeOperators == dialect.ByShape && (len(run) < leastByShape || run[0] == '>') {
		return 0
	}
	return len(run)
}
