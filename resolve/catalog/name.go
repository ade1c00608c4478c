package catalog

import (
	"headwater/lineage"
	"headwater/resolve/sqlname"
	"headwater/resolve/syntax"
	"regexp"
	"slices"
	"strings"
)

// Name is a table's name. An absent part has no text.
type Name struct{ Database, Schema, Table sqlname.Label }

// Context is what completes a name at some point of a script.
type Context struct {
	Database sqlname.Label
	Schemas  []sqlname.Label
	Temps    *sqlname.History[Entry]
	// Path is that of the script, which has its own values of a client's parameters.
	Path string
}

func splitName(parts []sqlname.Label) (q Name) {
	last := len(parts) - 1
	q.Table = parts[last]
	if last >= 1 {
		q.Schema = parts[last-1]
	}
	if last >= 2 {
		q.Database = parts[last-2]
	}
	for _, server := range slices.Backward(parts[:max(0, last-2)]) {
		q.Database = sqlname.AnyCase(server.Text + "." + q.Database.Text)
	}
	return q
}

// Parse takes apart a name that is written in SQL.
func (c *Catalog) Parse(name syntax.TableName) Name {
	parts := make([]sqlname.Label, len(name))
	for i, part := range name {
		parts[i] = sqlname.Of(part, c.options.Dialect)
	}
	return splitName(parts)
}

func parseStored(name []string) Name {
	parts := make([]sqlname.Label, len(name))
	for i, part := range name {
		parts[i] = sqlname.AnyCase(part)
	}
	return splitName(parts)
}

var parameter = regexp.MustCompile(`^(\$\{[^}]*\}|\$\(\w+\)|&&?\w+\.?|&?\{[^}]*\}|<%.*%>|:\w+)$`)

// local makes a table that a parameter alone names, such as ${target}, another in each script.
func (q Name) local(context Context) Name {
	if context.Path != "" && q.Table.Text != "" && strings.IndexByte("$&{:<", q.Table.Text[0]) >= 0 && parameter.MatchString(q.Table.Text) {
		q.Table.Lower, q.Table.Key = strings.ToLower(q.Table.Text)+"@"+context.Path, ""
	}
	return q
}

// in completes a name with a schema and with the context's database.
func (q Name) in(schema sqlname.Label, context Context) Name {
	if q.Schema.Text == "" {
		q.Schema = schema
	}
	if q.Database.Text == "" {
		q.Database = context.Database
	}
	return q.local(context)
}

// Home completes a name as CREATE would.
func (q Name) Home(context Context) Name {
	if len(context.Schemas) == 0 {
		return q.in(sqlname.Label{}, context)
	}
	return q.in(context.Schemas[0], context)
}

func (c *Catalog) isDefaultSchema(schema sqlname.Label) bool {
	return schema.Text == "" || slices.Contains(c.options.Dialect.DefaultSchemas, schema.Lower)
}

// ID gives a table's node id, which is equal for the spellings of one name.
func (c *Catalog) ID(q Name) string {
	parts := []sqlname.Label{q.Database, q.Schema, q.Table}
	if q.Database.Text == "" && c.isDefaultSchema(q.Schema) {
		parts = parts[2:]
	}
	id := string(lineage.Table)
	for _, part := range parts {
		switch {
		case part.Text == "":
		case part.Key != "" && part.Key != c.options.Dialect.Key(part.Lower, false):
			id += `."` + part.Key + `"`
		default:
			id += "." + part.Lower
		}
	}
	return id
}
