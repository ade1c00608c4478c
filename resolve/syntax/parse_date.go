package syntax

import (
	"slices"
	"strings"
)

var (
	intervalUnits = words(`year years quarter quarters month months week weeks day days hour hours minute minutes
		second seconds millisecond milliseconds microsecond microseconds nanosecond nanoseconds decade decades century
		centuries millennium millennia year_month day_hour day_minute day_second day_microsecond hour_minute hour_second
		hour_microsecond minute_second minute_microsecond second_microsecond`)
	// calendarParts can be read from a date but not added to one.
	calendarParts = words(`isoweek isoyear iso_week dayofweek dayofyear dayofmonth dayofweekiso dayofweek_iso weekday
		weekday_iso weekofyear weekofyeariso weekofyear_iso weekiso week_iso yearday yearofweek yearofweekiso epoch
		epoch_second epoch_seconds epoch_millisecond epoch_milliseconds epoch_microsecond epoch_microseconds
		epoch_nanosecond epoch_nanoseconds timezone timezone_hour timezone_minute tzoffset sql_tsi_year sql_tsi_quarter
		sql_tsi_month sql_tsi_week sql_tsi_day sql_tsi_hour sql_tsi_minute sql_tsi_second frac_second`)
	// shortParts are abbreviations, which are as often the names of columns.
	shortParts = words(`y yy yyy yyyy yr yrs q qq qtr qtrs m mm mon mons w wk ww wy woy isowk isoww d dd dw dow dw_iso
		dow_iso dy doy h hh hr hrs mi n min mins s ss sec secs ms msec msecs msecond mseconds millisec millisecs millisecon
		us usec usecs usecond useconds microsec microsecs mcs ns nsec nsecs nsecond nseconds nanosec nanosecs tz tzh tzm
		c cent cents dec decs mil mils`)
)

// atBareUnit reports whether a unit comes next that makes an interval of the constant before it, with no INTERVAL.
func (p *parser) atBareUnit(amount Expr) bool {
	return p.tok.kind == wordToken && isLiteral(amount) && intervalUnits[p.word]
}

// intervalLookahead bounds the search for the unit after an interval's amount.
const intervalLookahead = 64

// atInterval tells the keyword INTERVAL from a column or a function of that name.
func (p *parser) atInterval() bool {
	switch p.peekToken(1).kind {
	case stringToken, numberToken, placeholderToken:
		return true
	}
	if p.peek(1) == "case" {
		return true
	}
	if p.peekToken(1).kind == symbolToken && !p.peekAny(1, "(", "-", "+", ":", "?") {
		return false
	}
	afterOperand := false
	for n, steps := 1, 0; steps < intervalLookahead; n, steps = p.pastParens(n), steps+1 {
		t, word := p.peekToken(n), p.peek(n)
		switch {
		case afterOperand && (intervalUnits[word] || t.kind == placeholderToken):
			return true
		case word == ",", word == ")", word == "interval", t.class&reservedWord != 0, p.endsAt(n):
			return false
		}
		afterOperand = t.kind != symbolToken || word == "(" || word == "]" || word == "?"
	}
	return false
}

// interval reads INTERVAL with its amounts, each followed by its unit if it has one.
func (p *parser) interval() Expr {
	start := p.start()
	p.next()
	var args []Expr
	for {
		switch {
		case p.tok.kind == stringToken && p.peek(1) != "||":
			namesUnit := strings.ContainsAny(p.word, "adehmnosuwy") && !HasPlaceholder(p.word)
			if args = append(args, p.stringLiteral()); namesUnit && p.peek(1) != "to" {
				return p.op(start, "interval", args...) // so a unit after it is an alias
			}
		case p.atPlaceholder() && p.peekToken(1).kind != symbolToken:
			args = append(args, p.nameOrCall())
		default:
			args = append(args, p.exprAbove(bitAndLevel))
		}
		switch {
		case intervalUnits[p.word]:
			args = append(args, p.intervalUnit())
		case p.atPlaceholder() && !p.tok.startsLine:
			args = append(args, p.nameOrCall())
		case shortParts[p.word] && p.peekToken(-1).kind == numberToken:
			args = append(args, p.takeKeyword())
		}
		if kind := p.tok.kind; kind != numberToken && kind != stringToken || !intervalUnits[p.peek(1)] {
			return p.op(start, "interval", args...)
		}
	}
}

// intervalUnit reads a unit such as DAY, or a range such as DAY(3) TO SECOND.
func (p *parser) intervalUnit() *Literal {
	start, from := p.start(), p.pos
	for {
		if p.next(); p.word == "(" && p.peekToken(1).kind == numberToken {
			p.skip()
		}
		if p.word != "to" || !intervalUnits[p.peek(1)] {
			return p.keyword(start, p.spell(from))
		}
		p.next()
	}
}

// markDatePart makes a Keyword of the argument that is the call's date part.
// Where several could be, it is the one that looks most like one.
func (p *parser) markDatePart(call *Call) {
	if len(call.Qualifier) > 0 && !strings.EqualFold(call.Qualifier[0].Text, "safe") {
		return
	}
	var part *Arg
	best := 0
	for _, slot := range p.grammar.DateParts[call.Name] {
		if len(call.Args) < slot.Arity {
			continue
		}
		word, quoted := datePartWord(call.Args[slot.Position].Value)
		rank := datePartRank(word)
		if quoted && rank > 0 {
			return
		}
		if rank > best && (best <= fullPart || len(call.Args) == 2) {
			part, best = &call.Args[slot.Position], rank
		}
	}
	if part != nil {
		word, _ := datePartWord(part.Value)
		part.Value = p.literals.Put(Literal{Span: part.Value.Range(), Kind: Keyword, Text: word})
	}
}

const (
	shortPart = iota + 1
	fullPart
)

var coarseParts = []string{"minute", "hour", "day", "week", "month", "quarter", "year"}

// datePartRank is 0 for a word that is no date part. A longer period ranks
// higher, since a column named day is cut to a month, and not the reverse.
func datePartRank(word string) int {
	word, _, _ = strings.Cut(word, "(")
	switch {
	case intervalUnits[word], calendarParts[word]:
		return fullPart + 1 + slices.Index(coarseParts, word)
	case shortParts[word]:
		return shortPart
	}
	return 0
}

// datePartWord spells an argument that has the shape of a date part.
func datePartWord(e Expr) (word string, quoted bool) {
	switch e := e.(type) {
	case *Name:
		if len(e.Parts) == 1 {
			return strings.ToLower(e.Parts[0].Text), false
		}
	case *Literal:
		return strings.ToLower(e.Text), true
	case *Call:
		if e.Name == "week" && len(e.Args) == 1 {
			if day, _ := datePartWord(e.Args[0].Value); weekdays[day] {
				return "week(" + day + ")", false
			}
		}
	}
	return "", false
}

var weekdays = words("sunday monday tuesday wednesday thursday friday saturday")
