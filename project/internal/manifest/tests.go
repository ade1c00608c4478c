package manifest

import (
	"path"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// genericTest is one use of a generic data test, as it is declared.
type genericTest struct {
	target *Node
	// holder is the entry that lists the test, and column is set if that is a column's.
	holder, column *entry
	place          lineage.Place
	// name is the macro's, perhaps with its package; given is what the user calls this use.
	name, given string
	// written is the mapping that holds the arguments in the file.
	written           *template.Dict
	arguments, config *template.Dict
	// isBlank says that its name is a key with no value.
	isBlank bool
}

// testSettings are the keys of a test that may stand outside its config block.
var testSettings = setOf(
	"severity", "tags", "enabled", "where", "limit", "warn_if", "error_if", "fail_calc",
	"store_failures", "store_failures_as", "meta", "database", "schema", "alias",
)

// columnArguments are the arguments by which common tests name columns of their target.
var columnArguments = []string{
	"column_name", "combination_of_columns", "column_list", "column_A", "column_B", "group_by_columns",
	"lower_bound_column", "upper_bound_column",
}

// declareTests makes a node of each enabled generic test of a target, and gives the target what they promise.
func (l *loader) declareTests(target *Node, columns []*entry) []*Node {
	if target.entry == nil || !target.HasRelation() {
		return nil
	}
	tests := l.testsOf(target, target.entry.holder("data_tests", "tests"), nil)
	for _, column := range columns {
		tests = append(tests, l.testsOf(target, column, column)...)
	}
	l.checkRepeats(target, tests)
	return tests
}

func (l *loader) testsOf(target *Node, holder, column *entry) []*Node {
	var nodes []*Node
	list := first(holder.Dict, "data_tests", "tests")
	for i, item := range asList(list) {
		t := &genericTest{target: target, holder: holder, column: column, place: holder.in.properties.itemPlace(list, i)}
		if !t.read(item, l.env) {
			l.report(failure(lineage.CodeConfig, t.place, "a test is a name, or a mapping from one name to its arguments"))
		} else if n := l.newTest(t); n != nil {
			nodes = append(nodes, n)
			t.promise(n)
		}
	}
	return nodes
}

// read takes a test apart, in any of the forms in which it can be written.
func (t *genericTest) read(item template.Value, env *dbt.Environment) bool {
	switch dict := asDict(item); {
	case dict == nil:
		t.name = asText(item)
	case dict.Get("test_name") != nil:
		t.name, t.written = asText(dict.Get("test_name")), dict
	case dict.Len() == 1:
		t.name = asText(dict.Keys()[0])
		t.written, t.isBlank = asDict(dict.Get(t.name)), dict.Get(t.name) == nil
	}
	// dbt reads as much of the name as can be one.
	if end := strings.IndexAny(t.name, ": "); end > 0 {
		t.name = t.name[:end]
	}
	t.arguments, t.config = template.NewDict(), template.NewDict()
	t.sort(t.written)
	t.sort(asDict(t.written.Get("arguments")))
	if t.column != nil {
		name := t.column.name()
		if t.isQuoted() {
			name = env.Quoted(name)
		}
		t.arguments.Set("column_name", name)
	}
	return t.name != ""
}

// isQuoted reports whether dbt puts the column's name in quotes: as the column says, or else its node or source.
func (t *genericTest) isQuoted() bool {
	quote := t.column.Get("quote")
	switch {
	case quote != nil:
	case t.target.Kind == lineage.Source:
		quote = t.target.Quoting.Get("column")
	default:
		quote = t.target.entry.holder("quote_columns").Get("quote_columns")
	}
	return dbt.IsTrue(quote)
}

// sort tells a test's settings from its macro's arguments. As in dbt, a setting may stand among those.
func (t *genericTest) sort(written *template.Dict) {
	for key, value := range written.All() {
		switch name := template.Str(key); {
		case name == "name":
			t.given = asText(value)
		case name == "config":
			t.config.Update(asDict(value))
		case testSettings[name]:
			t.config.Set(name, value)
		case name != "test_name" && name != "description" && name != "arguments":
			t.arguments.Set(name, value)
		}
	}
}

// newTest makes a test's node. As in dbt, there is none if it, or anything it refers to, is disabled.
func (l *loader) newTest(t *genericTest) *Node {
	name, hash, metadata := t.identity()
	file := t.holder.in
	if t.target.entry.patch != nil {
		// As in dbt, a test that an override gives belongs to the source's package.
		file = t.target.entry.in
	}
	n := newNode(lineage.Test, file.content, name)
	n.ID, n.Place, n.Relation.Identifier = n.ID+"."+hash, t.place, name
	// Here dbt drops only the first folder of the path, however long the model path is.
	n.FQN = slices.Concat(n.FQN[:1], strings.Split(path.Dir(n.File), "/")[1:], []string{name})
	l.completeConfig(t, n.Package)
	levels, references := l.discoverMacro(t, n)
	if l.configure(n, append(levels, t.config)...); !n.isEnabled() {
		l.noteDisabled(t, n, nil)
		return nil
	}
	references = l.appendReferences(references, t.arguments, n)
	if !l.canRun(n, references, t.target.ID) {
		l.noteDisabled(t, n, references)
		return nil
	}
	n.Parents = []string{t.target.ID}
	for _, reference := range references {
		n.Parents = append(n.Parents, l.Resolve(n.Package, reference).ID)
	}
	slices.Sort(n.Parents)
	n.Parents = slices.Compact(n.Parents)
	n.Extra = template.NewDict("test_metadata", metadata, "column_name", t.arguments.Get("column_name"), "attached_node", t.target.ID)
	l.documentTest(t, n, l.relatedNode(t, n))
	if t.written.Get("description") != nil {
		n.Resource.Notes = l.notes(&entry{Dict: t.written, in: t.holder.in}, n.Config)
	}
	n.Arguments = t.arguments
	t.noteWritten(n)
	l.checkGenericTest(t, n)
	return n
}

// documentTest gives a test's node its Resource. To is the node that a relationship leads to.
func (l *loader) documentTest(t *genericTest, n *Node, to string) {
	l.document(n)
	n.Resource.Properties = t.place
	n.Resource.Test = &lineage.GenericTest{Name: t.name, Target: t.target.ID, Columns: t.columns(to)}
	if l.options.Detail {
		n.Resource.Test.Arguments = dbt.Plain(t.arguments).(map[string]any)
	}
}

// completeConfig renders a test's own settings, and adds its column's tags.
func (l *loader) completeConfig(t *genericTest, home string) {
	for key, value := range t.config.All() {
		if snippet, ok := value.(string); ok {
			if rendered, err := l.env.Evaluate(snippet, home, nil); err == nil {
				t.config.Set(key, rendered)
			}
		}
	}
	if t.column != nil {
		applySetting(t.config, "tags", t.column.config().Get("tags"))
	}
}

// discoverMacro gives the config and the references of a test's macro. Those of the well-known packages have none.
func (l *loader) discoverMacro(t *genericTest, n *Node) ([]*template.Dict, []dbt.Reference) {
	if home, _, qualified := strings.Cut(t.name, "."); qualified && macroPackages[home] {
		return nil, nil
	}
	return l.env.DiscoverTest(t.name, t.arguments, &t.target.Node, &n.Node, l)
}

// appendReferences adds those in a test's arguments, at any depth.
func (l *loader) appendReferences(references []dbt.Reference, v template.Value, n *Node) []dbt.Reference {
	switch v := v.(type) {
	case string:
		return append(references, l.referencesIn(v, n)...)
	case *template.List:
		for _, item := range v.Items {
			references = l.appendReferences(references, item, n)
		}
	case *template.Dict:
		for _, item := range v.All() {
			references = l.appendReferences(references, item, n)
		}
	}
	return references
}

// canRun reports whether all that a test refers to is there. As in dbt, a disabled
// node costs the test silently, and a missing one with a warning, here on the node given.
func (l *loader) canRun(test *Node, references []dbt.Reference, warned string) bool {
	for _, reference := range references {
		if l.Resolve(test.Package, reference) != nil {
			continue
		}
		if l.disabledNode(test.Package, reference) == nil {
			d := l.Unresolved(test, reference)
			d.Node, d.Severity, d.Cause = warned, lineage.Warning, "a test refers to a node that is not there, and does not run"
			l.report(d)
		}
		return false
	}
	return true
}

// relatedNode gives the id of the node that a relationship leads to.
func (l *loader) relatedNode(t *genericTest, n *Node) string {
	references := l.appendReferences(nil, t.arguments.Get("to"), n)
	if len(references) == 0 {
		return ""
	}
	return l.Resolve(n.Package, references[len(references)-1]).ID
}

// columns lists those that the test names outright. To is the node that a relationship leads to.
func (t *genericTest) columns(to string) []lineage.TestedColumn {
	var columns []lineage.TestedColumn
	add := func(node, argument string) {
		for _, written := range asTexts(t.arguments.Get(argument)) {
			if name, ok := ColumnName(written); ok {
				columns = append(columns, lineage.TestedColumn{Node: node, Name: name, Place: t.placeOf(argument)})
			}
		}
	}
	for _, argument := range columnArguments {
		// The tests of a table's list of columns also name those that it must not have.
		if !strings.Contains(t.name, "expect_table_columns") {
			add(t.target.ID, argument)
		}
	}
	if to != "" {
		add(to, "field")
	}
	return columns
}

// noteWritten keeps where the test's arguments and its where stand.
func (t *genericTest) noteWritten(n *Node) {
	y := t.holder.in.properties
	if t.column != nil {
		name := t.column.piece("name")
		if t.isQuoted() {
			name = pieceOf(t.arguments.Get("column_name"), name.Place)
		}
		n.Written = append(n.Written, Keyed{"column_name", name})
	}
	for _, holder := range [...]*template.Dict{t.written, asDict(t.written.Get("arguments")), asDict(t.written.Get("config"))} {
		n.noteWritten(y, holder, notArguments)
	}
	for _, written := range n.Written {
		if template.HasTags(written.Text) || dbt.IsBareCall(written.Text) {
			n.Resource.Test.Templates = append(n.Resource.Test.Templates, written.Text)
		}
	}
}

var notArguments = setOf("name", "test_name", "description", "config", "arguments", "meta", "tags", "values")

// NamesColumns reports whether common tests name columns of their target by an argument.
func NamesColumns(argument string) bool { return slices.Contains(columnArguments, argument) }

func (t *genericTest) placeOf(argument string) lineage.Place {
	if argument == "column_name" && t.column != nil {
		return t.column.place()
	}
	holder := t.written
	if holder.Get(argument) == nil {
		holder = asDict(holder.Get("arguments"))
	}
	return t.holder.in.properties.valuePlace(holder, argument)
}

// promise gives the target the key or the values that the test vouches for. One with a filter vouches for none.
func (t *genericTest) promise(n *Node) {
	if n.Setting("where") != "" || t.arguments.Get("row_condition") != nil {
		return
	}
	column := asText(t.arguments.Get("column_name"))
	switch t.name[strings.LastIndex(t.name, ".")+1:] {
	case "unique", "expect_column_values_to_be_unique":
		t.target.addKey([]string{column})
	case "unique_combination_of_columns":
		t.target.addKey(asTexts(t.arguments.Get("combination_of_columns")))
	case "expect_compound_columns_to_be_unique":
		t.target.addKey(asTexts(t.arguments.Get("column_list")))
	case "accepted_values":
		values, isList := t.arguments.Get("values").(*template.List)
		if name, ok := ColumnName(column); ok && isList && !template.HasTags(template.Repr(values)) {
			if t.target.Accepted == nil {
				t.target.Accepted = map[string][]template.Value{}
			}
			t.target.Accepted[strings.ToLower(name)] = values.Items
		}
	}
}
