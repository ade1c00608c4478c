package resolve

import (
	"headwater/lineage"
	"headwater/resolve/dialect"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// remoteQuery binds a query that another database runs, in that database's dialect.
// Its tables are named after the connection, so that none is taken for a local one.
func (b *binder) remoteQuery(e *syntax.Derived) *relation {
	d, rules, find, reported := b.d, b.rules, b.find, len(b.diagnostics)
	b.readsRemote = true
	defer func() { b.d, b.rules, b.find = d, rules, find }()
	// The parser gives only names that there are.
	b.d, _ = dialect.Lookup(e.Remote.Dialect)
	b.rules = types.For(b.d.Name)
	b.find = func(name syntax.TableName) Match {
		return find(append(syntax.TableName{{Span: name[0].Span, Text: e.Remote.Connection.Text + ":" + name[0].Text, Form: syntax.Form{Quoted: true}}}, name[1:]...))
	}
	r := b.queryAs(role{inline: true}, e.Query, &scope{})
	// The dialect is only the likeliest, so nothing can be called wrong.
	b.withdrawErrors(reported)
	b.withdrawCode(reported, lineage.CodeUnknownFunction)
	return r.mapped(func(c *column, _ bool) *column {
		local := *c
		local.label, local.typ = sqlname.AnyCase(c.Stored()), nil
		return &local
	})
}
