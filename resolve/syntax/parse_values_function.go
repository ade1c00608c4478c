package syntax

import (
	"regexp"

	"headwater/resolve/dialect"
)

// clickHouseType tells a structure such as 'a String' from a value of two words.
var clickHouseType = regexp.MustCompile(`^(u?int|float|bfloat|decimal|date|time|enum|ipv|bool|(tiny|small|big)int|(fixed)?string|` +
	`nullable|lowcardinality|array|tuple|map|uuid|json|variant|dynamic|(var)?char|text|double|real|numeric)(\d*|eger|ean|time\d*|stamp)\b`)

// atValuesFunction reports whether ClickHouse's table function comes next. By shape, a string and then a row are its arguments.
func (p *parser) atValuesFunction() bool {
	if p.word != "values" || p.peek(1) != "(" || p.grammar.ValuesFunction == dialect.Never {
		return false
	}
	if p.peek(p.pastParens(1)) == "," && p.peek(p.pastParens(1)+1) == "(" {
		return false
	}
	if p.grammar.ValuesFunction == dialect.Always {
		return true
	}
	if p.peek(4) != "(" {
		return false
	}
	defer p.seek(p.pos)
	p.advance(2)
	return p.structure() != nil
}

// valuesFunction reads values('a Int8, b String', (1, 'x'), ...) as a table of constants.
func (p *parser) valuesFunction(start int32) *Derived {
	p.advance(2)
	columns, values := p.structure(), &Values{}
	for _, e := range p.listOf(p.expr) {
		row := []Expr{e}
		if tuple, ok := e.(*Tuple); ok && len(columns) != 1 {
			row = tuple.Items
		} else if call, ok := e.(*Call); ok && call.Name == "tuple" && len(columns) != 1 {
			row = ArgumentValues(call.Args)
		}
		for i, c := range columns[:min(len(columns), len(row))] {
			row[i] = &Cast{Span: row[i].Range(), Value: row[i], Type: c.Type}
		}
		values.Rows = p.rows.Append(values.Rows, row)
	}
	p.expect(")")
	values.Span = p.span(start)
	derived := p.derived(start, &Query{Span: values.Span, Body: values}, false)
	if derived.Alias.Columns == nil {
		for _, c := range columns {
			derived.Alias.Columns = append(derived.Alias.Columns, c.Name)
		}
	}
	return derived
}

// structure takes a first argument that lists names and types in a string. It takes nothing if that is a value.
func (p *parser) structure() (columns []ColumnDef) {
	if p.tok.kind != stringToken || p.peek(1) != "," {
		return nil
	}
	at := p.pos
	p.quoted().run(func(in *parser) []Statement {
		mistake := in.attempt(func() {
			for more := true; more; more = in.accept(",") {
				columns = append(columns, ColumnDef{Name: in.label(), Type: in.dataType()})
			}
		})
		if mistake != nil || in.tok.kind != endOfText || !clickHouseType.MatchString(columns[0].Type.Text) {
			columns = nil
		}
		return nil
	})
	if p.next(); columns == nil {
		p.seek(at)
	}
	return columns
}
