package syntax

// tableExpr reads a FROM clause's items, with their commas and joins.
func (p *parser) tableExpr() TableExpr {
	left := p.joins(p.tableFactor())
	for p.word == "," {
		start := p.start()
		if !p.more() {
			break
		}
		p.link()
		join := &Join{Left: left, Kind: CommaJoin, Right: p.tableFactor()}
		join.Span = p.span(start)
		left = p.joins(join)
	}
	return left
}

// joins reads the joins and other operators that follow left.
func (p *parser) joins(left TableExpr) TableExpr {
	for {
		p.skipPlaceholders()
		switch {
		case p.tok.kind != wordToken:
			return left
		case p.atAll("lateral", "view"):
			left = p.lateralView(left)
		case p.startsJoin(0):
			left = p.join(left)
		case p.atAll("partition", "by", "(") && p.startsJoin(p.pastParens(2)):
			keys := p.joinPartitions()
			left = withPartitions(p.join(left), keys)
		case p.atTableOperator():
			left = p.tableOperator(left)
		default:
			return left
		}
		p.link()
	}
}

var joinHints = words("hash loop merge remote directed")

// maxJoinWords is the most words that stand before JOIN, as in GLOBAL LEFT OUTER ANY.
const maxJoinWords = 5

func (p *parser) startsJoin(n int) bool {
	for first := n; n <= first+maxJoinWords; n++ {
		switch word := p.peek(n); {
		case word == "join", word == "straight_join", word == "apply" && n > first, word == "directed" && p.peek(n+1) == "join":
			return true
		case !p.peekIs(n, joinWord) && (n == first || !joinHints[word]):
			return false
		}
	}
	return false
}

// joinWords reads up to and including JOIN or APPLY.
func (p *parser) joinWords(join *Join) (apply, array bool) {
	for {
		switch p.take() {
		case "join", "straight_join":
			return false, array
		case "apply":
			if join.Kind != CrossJoin {
				join.Kind = LeftJoin
			}
			return true, false
		case "left":
			join.Kind = sided(join.Kind, LeftJoin, SemiJoin, AntiJoin)
		case "right":
			join.Kind = sided(join.Kind, RightJoin, RightSemiJoin, RightAntiJoin)
		case "full":
			join.Kind = FullJoin
		case "cross":
			join.Kind = CrossJoin
		case "semi":
			join.Kind = filtering(join.Kind, SemiJoin, RightSemiJoin)
		case "anti":
			join.Kind = filtering(join.Kind, AntiJoin, RightAntiJoin)
		case "natural":
			join.Natural = true
		case "positional", "paste":
			join.Kind, join.AtMostOne = FullJoin, true
		case "asof", "any":
			join.AtMostOne = true
		case "array":
			array = true
		}
	}
}

// sided gives a side to a join that may already be SEMI or ANTI.
func sided(kind, outer, semi, anti JoinKind) JoinKind {
	switch kind {
	case SemiJoin:
		return semi
	case AntiJoin:
		return anti
	}
	return outer
}

// filtering makes a join that may already have a side SEMI or ANTI.
func filtering(kind, left, right JoinKind) JoinKind {
	if kind == RightJoin {
		return right
	}
	return left
}

func (p *parser) join(left TableExpr) TableExpr {
	start, join := p.start(), p.joinNodes.Put(Join{Left: left})
	apply, array := p.joinWords(join)
	if array {
		return p.arrayJoin(start, left, join.Kind)
	}
	join.Right = p.tableFactor()
	if derived, ok := join.Right.(*Derived); ok && apply {
		derived.Lateral = true
	}
	keys := p.joinPartitions()
	p.joinCondition(join)
	join.Span = p.span(start)
	withPartitions(join, keys)
	if apply || join.Natural || join.Kind == CrossJoin || join.On != nil || join.Using != nil || !p.startsJoin(0) {
		return join
	}
	return p.nestedJoin(join)
}

// joinPartitions reads the keys of Oracle's partitioned outer join, which is made once for each of their values.
func (p *parser) joinPartitions() Expr {
	start := p.start()
	if p.word != "partition" || !p.atAll("partition", "by", "(") || !p.startsJoin(p.pastParens(2)) && !p.peekAny(p.pastParens(2), "on", "using") {
		return nil
	}
	p.advance(2)
	return &Tuple{Items: parenList(p, p.expr), Span: p.span(start)}
}

// withPartitions has such keys decide a join's rows, as its condition does.
func withPartitions(e TableExpr, keys Expr) TableExpr {
	join, ok := e.(*Join)
	if !ok || keys == nil {
		return e
	}
	var repeats Expr = &Op{Span: keys.Range(), Name: "is not null", Args: []Expr{keys}}
	if join.On != nil {
		// Under OR, no equality says that a row has just one partner.
		repeats = &Op{Span: join.On.Range(), Name: "or", Args: []Expr{join.On, repeats}}
	}
	join.On, join.Partitioned = repeats, true
	return e
}

// nestedJoin reads on from a join that has no condition yet. In "a JOIN b JOIN
// c ON x ON y" its condition comes after the joins that make up its right side.
func (p *parser) nestedJoin(join *Join) TableExpr {
	outer := p.enter()
	defer p.leave(outer)
	rest := p.joins(join.Right)
	if p.word == "on" && !p.peekAny(1, "conflict", "duplicate") || p.atAll("using", "(") {
		join.Right = rest
		p.joinCondition(join)
		join.Span = p.span(join.Start)
		return join
	}
	// It has none, so the later joins take it as their left side.
	for at := &rest; ; {
		if *at == join.Right {
			*at = join
			return rest
		}
		switch t := (*at).(type) {
		case *Join:
			at = &t.Left
		case *Pivot:
			at = &t.Of
		case *Unpivot:
			at = &t.Of
		case *MatchRecognize:
			at = &t.Of
		}
	}
}

func (p *parser) joinCondition(join *Join) {
	start := p.start()
	if p.accept("match_condition") {
		// Snowflake's ASOF JOIN keeps the left rows that match nothing.
		join.On, join.Kind = p.parenthesised(), LeftJoin
	}
	switch p.skipPlaceholders(); {
	case p.word == "on" && p.peek(1) != "conflict" && (p.peek(1) != "duplicate" || p.peek(2) != "key"):
		p.next()
		from := p.pos
		if on := p.condition(); join.On == nil {
			join.On = on
			p.noteCondition(join, from)
		} else {
			join.On = p.flatOp(start, "and", join.On, on)
		}
	case p.word == "using" && p.peek(1) != "sample":
		if p.next(); p.word != "(" {
			join.Using = commaList(p, p.ident)
			return
		}
		join.Using = parenList(p, p.lastPart)
		if p.word == "as" {
			join.UsingAlias = p.alias()
		}
	}
}

// arrayJoin reads the arrays of ClickHouse's ARRAY JOIN as one UNNEST.
func (p *parser) arrayJoin(start int32, left TableExpr, kind JoinKind) TableExpr {
	var arrays []Expr
	var alias Alias
	for _, item := range commaList(p, p.aliasedExpr) {
		if name, ok := item.Value.(*Name); ok && item.Alias.Text == "" {
			item.Alias = name.Parts[len(name.Parts)-1]
		}
		arrays, alias.Columns = append(arrays, item.Value), append(alias.Columns, item.Alias)
	}
	if kind != LeftJoin {
		kind = CrossJoin
	}
	right := &TableFunc{Span: p.span(start), Call: p.plainCall(start, "unnest", arrays...), Alias: alias, Overlays: true}
	return &Join{Span: right.Span, Left: left, Right: right, Kind: kind}
}

func (p *parser) lateralView(left TableExpr) TableExpr {
	start, kind := p.start(), CrossJoin
	if p.seek(p.pos + 2); p.accept("outer") {
		kind = LeftJoin
	}
	at := p.start()
	view := &TableFunc{Call: p.call(at, p.tableName())}
	if p.atBareAlias() {
		view.Alias.Name = p.takeIdent()
	}
	if p.accept("as") || p.atBareAlias() {
		if p.word == "(" {
			view.Alias.Columns = p.identList()
		} else {
			view.Alias.Columns = commaList(p, p.label)
		}
	}
	view.Span = p.span(at)
	return &Join{Span: p.span(start), Left: left, Right: view, Kind: kind}
}
