package manifest

import (
	"cmp"
	"encoding/csv"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// UnitTest runs a model on fixed rows.
type UnitTest struct {
	Model    dbt.Reference
	Given    []Fixture
	Expected Fixture
	// Incremental is what it has is_incremental give, or nil. Overrides says that it replaces another macro, or a variable.
	Incremental template.Value
	Overrides   bool
	// HasUnknownInput says that Given lacks a fixture, as its input rests on an unknown.
	HasUnknownInput bool
	// Gist spells its rows, those in files too, and its overrides.
	Gist  string
	files []string
}

// Fixture is the rows that stand in for a relation.
type Fixture struct {
	// Input is the model's own reference for this, and for the expected rows.
	Input dbt.Reference
	// Columns are the names in its rows. It has SQL instead if that is its format.
	Columns []Piece
	SQL     Piece
}

// unitTestsIn lists a test for each version of its model that it is to run on.
func unitTestsIn(schemas []*schemaFile) (all []definition) {
	tests := section(schemas, "unit_tests")
	if tests == nil {
		return nil
	}
	versions := map[string][]*entry{}
	for _, model := range section(schemas, "models") {
		versions[model.name()] = append(versions[model.name()], model.versions...)
	}
	for _, e := range tests {
		included, excluded := asTexts(e.under("versions").Get("include")), asTexts(e.under("versions").Get("exclude"))
		before := len(all)
		for _, version := range versions[asText(e.Get("model"))] {
			if v := asText(version.Get("v")); !slices.Contains(excluded, v) && (included == nil || slices.Contains(included, v)) {
				all = append(all, definition{kind: lineage.UnitTest, entry: e, version: v})
			}
		}
		if len(all) == before {
			all = append(all, definition{kind: lineage.UnitTest, entry: e})
		}
	}
	return all
}

func (l *loader) defineUnitTest(n *Node, d definition) {
	e := d.entry
	model := e.piece("model")
	n.FQN = slices.Insert(n.FQN, len(n.FQN)-1, model.Text)
	if n.ID = strings.Join([]string{string(n.Kind), n.Package, model.Text, n.Name}, "."); d.version != "" {
		n.ID, n.Version = n.ID+"_v"+d.version, d.version
	}
	overrides := e.under("overrides")
	macros := overrides.under("macros")
	t := &UnitTest{Model: n.refer(dbt.Reference{Name: model.Text, Version: d.version}, model), Gist: e.gist(), Incremental: macros.Get("is_incremental")}
	n.UnitTest, n.goesWith = t, t.Model
	t.Overrides = overrides.under("vars").Len()+overrides.under("env_vars").Len() > 0 ||
		slices.ContainsFunc(macros.Keys(), func(name template.Value) bool { return name != "is_incremental" })
	if d.version == "" && e.under("versions").Len() > 0 {
		l.refuse(n, "versions", e.at("versions"), "this names no version that %s has", model.Text)
	}
	for _, given := range e.list("given") {
		fixture, input := l.readFixture(n, given), given.piece("input")
		// dbt renders the file before it reads the call.
		call, _ := l.env.Evaluate(input.Text, n.Package, nil)
		if _, isUnknown := call.(dbt.Uncertain); isUnknown {
			t.HasUnknownInput = true
			continue
		}
		if references := l.referencesIn(cmp.Or(asText(call), input.Text), n); len(references) == 1 {
			fixture.Input = n.placed(references[0].SpeltBy(call), input)
		} else if strings.TrimSpace(input.Text) != "this" {
			l.refuse(n, "input", given.at("input"), "a unit test's input is a ref, a source or this")
			continue
		}
		t.Given = append(t.Given, fixture)
	}
	t.Expected = l.readFixture(n, e.under("expect"))
}

func (l *loader) readFixture(n *Node, e *entry) Fixture {
	f := Fixture{Input: n.UnitTest.Model}
	format, y := asText(e.Get("format")), e.in.properties
	if format != "csv" && format != "sql" {
		if _, isList := e.Get("rows").(*template.List); !isList && first(e.Dict, "rows", "fixture") != nil {
			l.refuse(n, "format", n.Place, "the rows of a fixture are a list, unless its format is csv or sql")
		}
		for _, row := range e.list("rows") {
			for key := range row.All() {
				f.Columns = append(f.Columns, y.piece(key, y.document.KeyPosition(row.Dict, key)))
			}
		}
		return f
	}
	rows := l.fixtureText(n, e)
	if format == "sql" {
		f.SQL = rows
	} else {
		f.Columns = headerOf(rows)
	}
	return f
}

// fixtureText gives the rows that are written in place, or those of the file that is named.
func (l *loader) fixtureText(n *Node, e *entry) Piece {
	name := asText(e.Get("fixture"))
	if name == "" {
		if _, isList := e.Get("rows").(*template.List); isList {
			l.refuse(n, "format", n.Place, "the rows of a fixture in csv or sql are one text")
			return Piece{}
		}
		return e.piece("rows")
	}
	if c := l.fixtureFile(e); c != nil {
		n.UnitTest.Gist, n.UnitTest.files = n.UnitTest.Gist+c.written, append(n.UnitTest.files, c.Path)
		rows, _ := Piece{Text: c.written}.writtenAt(c.text, 0)
		return rows
	}
	if !l.absent.loose {
		l.refuse(n, name, e.at("fixture"), "there is no fixture named %s", name).Hint = "put it in the fixtures folder under a test path"
	}
	return Piece{}
}

// fixtureFile finds the file that an entry names as its fixture, or gives nil.
func (l *loader) fixtureFile(e *entry) *content {
	for _, c := range l.stages.fixtureFiles {
		if c.stem == asText(e.Get("fixture")) && c.home == e.in.home && c.text != nil {
			return c
		}
	}
	return nil
}

// headerOf gives the names in the first line of rows in CSV, if any row follows.
func headerOf(rows Piece) (names []Piece) {
	reader := csv.NewReader(strings.NewReader(rows.Text))
	reader.FieldsPerRecord, reader.LazyQuotes = -1, true
	header, _ := reader.Read()
	if _, err := reader.Read(); err != nil {
		return nil
	}
	from := 0
	for _, name := range header {
		if at := strings.Index(rows.Text[from:], name); at >= 0 {
			names = append(names, rows.Part(from+at, from+at+len(name)))
			from += at + len(name)
		}
	}
	return names
}
