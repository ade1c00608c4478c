package syntax

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// placeholderMark is the prefix from its rarest letter on, which is quicker to search for.
const placeholderPrefix, placeholderMark = "__h" + placeholderMark, "w_unknown_"

var placeholderPattern = regexp.MustCompile(`(?i)` + placeholderPrefix + `(\d{1,9})__`)

// PlaceholderNumber finds the N of the first __hw_unknown_N__ in text, in any letter case.
func PlaceholderNumber(text string) (int, bool) {
	if len(text) <= len(placeholderPrefix) || !strings.Contains(text, "__") {
		return 0, false
	}
	match := placeholderPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	n, err := strconv.Atoi(match[1])
	return n, err == nil
}

// HasPlaceholder reports whether text holds a placeholder.
func HasPlaceholder(text string) bool {
	_, found := PlaceholderNumber(text)
	return found
}

// AppendPlaceholders adds the numbers of the placeholders in text that a list lacks.
func AppendPlaceholders(numbers []int, text string) []int {
	for _, match := range placeholderPattern.FindAllString(text, -1) {
		if number, ok := PlaceholderNumber(match); ok && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// MaskPlaceholders puts a question mark for each placeholder, whose number means nothing to a reader.
func MaskPlaceholders(text string) string { return placeholderPattern.ReplaceAllString(text, "?") }

// Masked spells a name for a reader.
func (name Ident) Masked() string {
	if !name.Placeholder {
		return name.Text
	}
	return MaskPlaceholders(name.Text)
}

func (p *parser) atPlaceholder() bool { return p.tok.kind == placeholderToken }

// skipPlaceholders passes over placeholders that cannot continue the grammar.
func (p *parser) skipPlaceholders() {
	for p.atPlaceholder() {
		p.skipPlaceholder()
	}
}

func (p *parser) skipPlaceholder() {
	p.script.Skipped = append(p.script.Skipped, p.takeIdent())
	p.afterSkipped = p.pos
}

// resumesAfterPlaceholder reports whether an operand follows a skipped
// placeholder, which must then have ended in a comma or an operator.
func (p *parser) resumesAfterPlaceholder() bool {
	return p.afterSkipped == p.pos && p.startsOperand(0)
}

// startsOperand reports whether the token n ahead can only start an operand or be an alias.
func (p *parser) startsOperand(n int) bool {
	switch t := p.peekToken(n); t.kind {
	case wordToken:
		return t.class&(reservedWord|operatorWord) == 0 && !p.startsClause(n) && !orderWords[p.peek(n)] && p.peek(n) != "end"
	case quotedToken, stringToken, numberToken, variableToken:
		return true
	}
	return false
}

// atStrayPlaceholder reports whether the placeholder here stands before an
// operand, and so is not one itself. A lone name on its line is its alias.
func (p *parser) atStrayPlaceholder() bool {
	if !p.startsOperand(1) {
		return false
	}
	next := p.peekToken(1)
	if next.kind != wordToken && next.kind != quotedToken || next.startsLine {
		return true
	}
	if p.peekAny(1, "over", "filter", "within") || intervalUnits[p.peek(1)] {
		return false
	}
	return p.peek(2) == "as" || p.peekIs(1, operandWord) || p.peekToken(2).kind == symbolToken && !p.peekAny(2, ",", ")", ";")
}

// placeholderQuery reads a placeholder that stands for a whole query as a star over a table of that name.
func (p *parser) placeholderQuery() *Select {
	name := p.takeIdent()
	p.skipPlaceholders()
	return selectStar(&Table{Span: name.Span, Name: TableName{name}}, name.Span)
}
