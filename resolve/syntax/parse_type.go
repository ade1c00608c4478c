package syntax

import (
	"strings"

	"headwater/resolve/dialect"
)

func (p *parser) dataType() *Type {
	from := p.pos
	if p.word == "ref" && p.grammar.SQLPlus && p.isName(1) {
		p.next()
	}
	typ := p.baseType()
	for dimensions := 1; ; dimensions++ {
		switch {
		case p.word == "[" && (p.peek(1) == "]" || p.peek(2) == "]" && p.peekToken(1).kind == numberToken):
			for p.take() != "]" {
			}
		case p.word == "array" && p.peek(1) != "join", p.word == "list" && p.peek(1) == ")":
			if p.next(); p.word == "[" {
				continue
			}
		default:
			return typ
		}
		p.checkDepth(p.depth + dimensions)
		typ = &Type{Text: p.spell(from), Written: p.asWritten(from), Element: typ}
	}
}

// asWritten gives the tokens since a position, with one space for any gap between them.
func (p *parser) asWritten(from int) string {
	if p.pos == from+1 {
		return p.text[p.tokens[from].start:p.tokens[from].end]
	}
	var out strings.Builder
	for i := from; i < p.pos; i++ {
		if i > from && p.tokens[i].start > p.tokens[i-1].end {
			out.WriteByte(' ')
		}
		out.WriteString(p.text[p.tokens[i].start:p.tokens[i].end])
	}
	return out.String()
}

// typeIfAny reads a type where the parser can do without one, and gives nil if none can be read.
func (p *parser) typeIfAny() (typ *Type) {
	if from := p.pos; p.attempt(func() { typ = p.dataType() }) != nil {
		p.seek(from)
	}
	return typ
}

var (
	recordTypes = words("struct row object tuple nested union record")
	arrayTypes  = words("array list")
	angledTypes = words("array struct map range uniontype table list multiset row vector")
)

// baseType reads a type up to any array brackets after it.
func (p *parser) baseType() *Type {
	outer := p.enter()
	from, name, typ := p.pos, p.word, p.types.New()
	if !p.isName(0) && name != "union" && p.tok.kind != variableToken {
		p.expected("a type")
	}
	for p.next(); p.word == "." && p.isName(1) && p.tokens[from].class&typeWord == 0 && p.peek(2) != "("; p.next() {
		p.next()
	}
	p.typeWords(name)
	switch {
	case p.word == "<" && angledTypes[name]:
		p.next()
		p.typeArguments(typ, name, ">")
	case p.word == "<>" && name == "struct":
		p.next()
	case p.word == "(" && (recordTypes[name] || arrayTypes[name]):
		p.next()
		p.typeArguments(typ, name, ")")
	case p.word == "(" && !p.tok.holdsQuery:
		p.skip()
	case p.word == "%" && p.peekAny(1, "type", "rowtype"):
		p.advance(2)
	}
	p.typeSuffixes(name)
	typ.Text, typ.Written = p.spell(from), p.asWritten(from)
	p.leave(outer)
	return typ
}

// typeWords reads the rest of a type's name of several words.
func (p *parser) typeWords(name string) {
	switch name {
	case "double":
		p.accept("precision")
	case "national", "long":
		p.acceptAny("character", "char", "varchar", "raw", "varbinary")
		p.accept("varying")
	case "character", "char", "nchar", "bit", "binary":
		_ = p.accept("varying") || p.acceptAll("large", "object")
	case "signed", "unsigned":
		p.acceptAny("int", "integer")
	case "any":
		p.accept("type")
	case "interval":
		if intervalUnits[p.word] {
			p.intervalUnit()
		}
	}
}

func (p *parser) typeSuffixes(name string) {
	for {
		switch {
		case p.atAny("with", "without") && p.peekAny(1, "time", "local") && strings.HasPrefix(name, "time"):
			p.next()
			p.accept("local")
			p.expect("time", "zone")
		case p.acceptAny("unsigned", "signed", "zerofill"):
		case p.acceptAll("character", "set"), p.acceptAll("char", "set"), p.isName(1) && p.accept("charset"):
			p.label()
		default:
			return
		}
	}
}

func (p *parser) typeArguments(typ *Type, name, closing string) {
	for more := p.word != closing; more; more = p.more() && p.word != closing {
		field := p.fieldDef(recordTypes[name] || name == "table")
		if recordTypes[name] {
			typ.Fields = p.fields.Append(typ.Fields, field)
		} else if arrayTypes[name] {
			typ.Element = field.Type
		}
	}
	if closing == ">" && p.word == ">=" {
		// The lexer took the bracket for part of a comparison.
		p.tok.start++
		p.seek(p.pos)
		return
	}
	p.expect(closing)
}

// fieldDef reads a type in a list of them, with its name if it may have one and does.
func (p *parser) fieldDef(named bool) ColumnDef {
	var field ColumnDef
	typeFollows := p.peekToken(1).kind != symbolToken && !p.peekAny(1, "precision", "varying", "with", "not")
	if named && (typeFollows || p.peek(1) == ":") {
		field.Name = p.label()
		p.accept(":")
	}
	if p.tok.kind == numberToken {
		p.next()
		return field
	}
	field.Type = p.dataType()
	for p.atAny("not", "null", "comment", "options", "collate") {
		if word := p.take(); word != "not" && word != "null" {
			p.skip()
		}
	}
	return field
}

// typedLiteral reads DATE '2020-01-01' and the like, or gives nil if the type's word is a name here.
func (p *parser) typedLiteral() Expr {
	if types := p.grammar.LiteralTypes; types != nil && !types[p.word] {
		return nil
	}
	start, from := p.start(), p.pos
	n := 1
	switch p.peek(1) {
	case "(":
		if p.peekToken(2).kind != numberToken {
			return nil
		}
		n = p.pastParens(1)
	case "precision", "varying":
		n = 2
	case "<":
		if p.word == "range" && p.peek(3) == ">" {
			n = 4
		}
	}
	if word := p.peek(n); (word == "with" || word == "without") && p.peek(n+1) == "time" {
		n += 3
	}
	value := p.peekToken(n)
	isPlaceholder := value.kind == placeholderToken && !value.startsLine
	if value.kind != stringToken && !isPlaceholder && (p.word[0] != '_' || value.kind != numberToken) {
		return nil
	}
	p.seek(from + n)
	typ := p.types.Put(Type{Text: p.spell(from), Written: p.asWritten(from)})
	var literal Expr
	if isPlaceholder {
		literal = p.nameOrCall()
	} else {
		literal = p.primary()
	}
	return p.casts.Put(Cast{Span: p.span(start), Value: literal, Type: typ})
}

func (p *parser) cast() Expr {
	start := p.start()
	cast := p.casts.Put(Cast{Try: p.take() != "cast"})
	p.next()
	if p.atQuery() && p.word != "(" {
		cast.Value = p.bareSubquery()
	} else {
		cast.Value = p.expr()
	}
	if p.word == "," && p.peekToken(1).kind == stringToken {
		p.next()
		written := p.takeIdent().Text
		cast.Type = &Type{Text: strings.ToLower(written), Written: written}
	} else {
		p.expect("as")
		cast.Type = p.dataType()
	}
	p.castOptions(cast)
	cast.Span = p.span(start)
	return cast
}

// castOptions reads from a cast's type to its closing parenthesis.
func (p *parser) castOptions(cast *Cast) {
	for {
		switch {
		case p.acceptAny("format", ",", "default"), p.acceptAll("at", "time", "zone"):
			cast.Format = append(cast.Format, p.expr())
		case p.acceptAny("collate"):
			cast.Format = append(cast.Format, p.takeKeyword())
		case p.atAny("rename", "add") && p.peek(1) == "fields":
			cast.Format = append(cast.Format, p.takeKeyword())
			p.next()
		case p.acceptAll("on", "conversion", "error"), p.acceptAll("not", "null"):
		default:
			p.expect(")")
			return
		}
	}
}

// convert reads CONVERT(type, x) or CONVERT(x, type), or gives nil for a plain call of that name.
func (p *parser) convert() Expr {
	start, from := p.start(), p.pos
	cast := &Cast{Try: p.word != "convert"}
	typeFirst := p.grammar.TypeFirstConvert == dialect.Always ||
		p.grammar.TypeFirstConvert == dialect.ByShape && p.isTypeArgument(2) && !p.isTypeArgument(p.pastParens(1)-2)
	p.seek(from + 2)
	if typeFirst {
		cast.Type = p.dataType()
		p.expect(",")
		cast.Value = p.expr()
	} else {
		cast.Value = p.expr()
		at := p.pos
		switch {
		case p.accept("using"):
			p.label()
			cast.Type = &Type{Text: p.spell(at)}
		case p.word == "," && p.isName(1):
			p.next()
			cast.Type = p.dataType()
		default:
			p.expect(",")
			return p.plainCall(start, "convert", append([]Expr{cast.Value}, p.exprsUntil(")")...)...)
		}
	}
	p.castOptions(cast)
	cast.Span = p.span(start)
	return cast
}

var otherTypes = words("signed unsigned smalldatetime datetimeoffset smallmoney uniqueidentifier sysname ntext image sql_variant")

// isTypeArgument reports whether an argument that looks like a type starts n ahead.
func (p *parser) isTypeArgument(n int) bool {
	word := strings.Trim(p.peek(n), "[]")
	if wordClasses[word]&typeWord == 0 && !otherTypes[word] {
		return false
	}
	if n == 2 {
		return p.peek(n+1) != "."
	}
	// As the last argument, DATE and TEXT are as likely to be columns.
	return p.peek(n-1) == "," && (word == "signed" || word == "unsigned" || word == "char")
}
