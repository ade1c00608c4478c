package manifest

import (
	"slices"
	"strings"
	"time"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// entry is a mapping with a name in a properties file: a node, a source or a column.
type entry struct {
	*template.Dict
	in *schemaFile
	// base is the model's entry, where this one is of one of its versions.
	base *entry
	// patch is the root project's override, where this one is of a package's source table.
	patch *entry
	// versions are a model's, and latest the one that a plain ref means.
	versions []*entry
	latest   template.Value
}

// schemaFile is a properties file, rendered.
type schemaFile struct {
	*content
	properties *yamlFile
	// sections holds the entries under each top-level key.
	sections    map[string][]*entry
	definitions []definition
}

// sections are the top-level keys of a properties file that describe nodes.
var sections = []string{
	"models", "seeds", "snapshots", "analyses", "data_tests", "sources", "exposures",
	"semantic_models", "metrics", "saved_queries", "unit_tests", "functions", "groups",
}

// notRendered are the keys of a properties file that are rendered later, in another context, or never.
var notRendered = setOf(
	"description", "tests", "data_tests", "loaded_at_query", "pre_hook", "post_hook", "pre-hook", "post-hook",
	"sql_header", "metrics", "filter", "expression", "to", "query_params", "derived_semantics", "given", "expect", "macros",
)

func (l *loader) readProperties(c *content) (file *schemaFile) {
	file = &schemaFile{content: c, sections: map[string][]*entry{}}
	defer OnPanic(lineage.Place{Path: c.Path}, l.report)
	file.properties = l.parseYAML(c.Path, c.written)
	for _, section := range sections {
		l.renderProperties(file, file.properties.top.Get(section), sectionForms[section] != nil)
		if entries := l.entries(file, file.properties.top, section); entries != nil {
			if file.sections[section] = entries; !l.absent.loose && c.home.name == l.Name {
				l.checkEntries(section, entries)
			}
		}
	}
	for _, model := range file.sections["models"] {
		model.readVersions()
	}
	l.readDefinitions(file)
	return file
}

func (l *loader) renderProperties(file *schemaFile, v template.Value, isChecked bool) {
	l.renderInPlace(file.properties, v, notRendered, func(snippet string, place func() lineage.Place) (template.Value, error) {
		if isChecked {
			l.checkCalls(snippet, file.home, false, place)
		}
		return l.env.Evaluate(snippet, file.home.name, nil)
	})
}

// entries lists the named mappings under a key, and reports what else is there.
func (l *loader) entries(c *schemaFile, holder *template.Dict, key string) []*entry {
	value := holder.Get(key)
	list, isList := value.(*template.List)
	if !isList {
		if value != nil && !l.absent.loose {
			l.report(failure(lineage.CodeConfig, c.properties.valuePlace(holder, key), "%s must be a list", key))
		}
		return nil
	}
	entries, room := make([]*entry, 0, len(list.Items)), make([]entry, len(list.Items))
	for i, item := range list.Items {
		if dict := asDict(item); dict.Get("name") != nil {
			room[i] = entry{Dict: dict, in: c}
			entries = append(entries, &room[i])
		} else if first(dict, "include", "exclude") == nil {
			l.report(failure(lineage.CodeConfig, c.properties.itemPlace(list, i), "each entry of %s must have a name", key))
		}
	}
	return entries
}

// section lists the entries under one top-level key of every properties file.
func section(schemas []*schemaFile, key string) []*entry {
	var all []*entry
	for _, file := range schemas {
		all = append(all, file.sections[key]...)
	}
	return all
}

func (e *entry) name() string { return asText(e.Get("name")) }

func (e *entry) place() lineage.Place {
	if e.Get("name") == nil {
		return e.at("v")
	}
	return e.at("name")
}

func (e *entry) at(key string) lineage.Place { return e.in.properties.valuePlace(e.Dict, key) }

// holder gives the entry that supplies one of some keys: an override that has it, a version's own, or else its model's.
func (e *entry) holder(keys ...string) *entry {
	if e.patch != nil && first(e.patch.Dict, keys...) != nil {
		return e.patch
	}
	if e.base != nil && first(e.Dict, keys...) == nil {
		return e.base
	}
	return e
}

// config gives an entry's settings, with those that may also stand outside its config block.
func (e *entry) config() *template.Dict {
	config := template.NewDict()
	if e == nil {
		return config
	}
	if e.base != nil {
		config = e.base.config()
	}
	for _, key := range [...]string{"tags", "meta", "docs", "group", "access"} {
		if value := e.Get(key); value != nil {
			applySetting(config, key, value)
		}
	}
	applyConfig(config, asDict(e.Get("config")), nil)
	return config
}

// columnConfig is config, or nil for a column that has nothing but a name and a description.
func (e *entry) columnConfig() *template.Dict {
	if e.Len() == 1 || e.Len() == 2 && e.Get("description") != nil {
		return nil
	}
	return e.config()
}

// columns lists an entry's columns. A version has those of its model that it includes, then its own.
func (l *loader) columns(e *entry) []*entry {
	if e.patch != nil {
		e = e.holder("columns")
	}
	own := l.entries(e.in, e.Dict, "columns")
	if e.base == nil {
		return own
	}
	var selection *template.Dict
	for _, item := range asList(e.Get("columns")) {
		if dict := asDict(item); dict.Get("name") == nil {
			selection = dict
		}
	}
	included, excluded := asTexts(selection.Get("include")), asTexts(selection.Get("exclude"))
	all := selection.Get("include") == nil || slices.Equal(included, []string{"all"}) || slices.Equal(included, []string{"*"})
	inherited := slices.DeleteFunc(l.columns(e.base), func(c *entry) bool {
		replaced := slices.ContainsFunc(own, func(o *entry) bool { return o.name() == c.name() })
		return replaced || slices.Contains(excluded, c.name()) || !all && !slices.Contains(included, c.name())
	})
	return append(inherited, own...)
}

func (l *loader) notes(e *entry, config *template.Dict) lineage.Notes {
	var notes lineage.Notes
	for _, tag := range asList(config.Get("tags")) {
		notes.Tags = append(notes.Tags, dbt.Shown(tag))
	}
	if meta := asDict(config.Get("meta")); meta.Len() > 0 {
		notes.Meta = dbt.Plain(meta).(map[string]any)
	}
	if e != nil {
		e = e.holder("description")
		notes.RawDescription = asText(e.Get("description"))
		notes.Description = l.describe(notes.RawDescription, e.in.home, func() lineage.Place { return e.at("description") })
	}
	return notes
}

// document gives a node its Resource, and what YAML says of its columns and keys. It returns the columns' entries.
func (l *loader) document(n *Node) (columns []*entry) {
	n.Resource = &lineage.Resource{
		Package: n.Package, Installed: n.Package != l.Name, FQN: n.FQN, Language: n.Language,
		Config: plainConfig(n.Config), Notes: l.notes(n.entry, n.Config),
		Contract: dbt.IsTrue(asDict(n.Config.Get("contract")).Get("enforced")),
	}
	if dbt.HoldsPrivate(n.Config) {
		n.Resource.SetActualConfig(dbt.Actual(n.Config).(map[string]any))
	}
	n.Description = n.Resource.Description
	if n.Kind == lineage.Model {
		n.addKey(n.UniqueKey())
	}
	if n.entry == nil {
		return nil
	}
	n.Resource.Properties, n.Resource.LatestVersion = n.entry.place(), asText(n.LatestVersion)
	n.Resource.Version, n.Resource.Deprecation = asText(n.Version), asTime(n.entry.holder("deprecation_date").Get("deprecation_date"))
	for _, e := range [...]*entry{n.entry, n.entry.base} {
		if e != nil {
			n.noteWritten(e.in.properties, asDict(e.Get("config")), descriptive)
		}
	}
	if field := n.entry.piece("loaded_at_field"); field.Text != "" {
		n.Written = append(n.Written, Keyed{"loaded_at_field", field})
	}
	columns = l.columns(n.entry)
	shown := template.NewList()
	shown.Items, n.Columns = slices.Grow(shown.Items, len(columns)), slices.Grow(n.Columns, len(columns))
	n.Resource.Documented = slices.Grow(n.Resource.Documented, len(columns))
	for _, c := range columns {
		column := Column{c.name(), asText(c.Get("data_type")), dbt.IsTrue(c.Get("quote"))}
		if dbt.HoldsPrivate(c.Get("data_type")) {
			// Reports show the types that the analysis finds.
			column.DataType = ""
		}
		n.Columns = append(n.Columns, column)
		n.Resource.Documented = append(n.Resource.Documented, lineage.DocumentedColumn{
			Name: column.Name, DataType: dbt.Shown(c.Get("data_type")), Notes: l.notes(c, c.columnConfig()), Place: c.place(),
		})
		l.addConstraints(n, c, column.Name)
		shown.Items = append(shown.Items, c.Dict)
	}
	n.Resource.Stated = stated(n, columns)
	constrained := n.entry.holder("constraints")
	l.addConstraints(n, constrained, "")
	if constraints := constrained.Get("constraints"); len(columns) > 0 || constraints != nil {
		n.Properties = template.NewDict("columns", shown, "constraints", constraints)
	}
	return columns
}

// Thousands of sources and tests have no setting of their own, and share these.
var (
	bareSourceConfig = map[string]any{"enabled": true}
	bareTestConfig   = map[string]any{"enabled": true, "materialized": "test"}
)

func plainConfig(config *template.Dict) map[string]any {
	switch {
	case config.Len() == 1 && config.Get("enabled") == true:
		return bareSourceConfig
	case config.Len() == 2 && config.Get("enabled") == true && config.Get("materialized") == "test":
		return bareTestConfig
	}
	return dbt.Plain(config).(map[string]any)
}

// ConstraintKey is that of a constraint's columns and expression among a node's Written. No setting has it.
const ConstraintKey = "a constraint"

// addConstraints takes keys from the constraints of a model or a column. As in dbt, a foreign key makes a parent.
func (l *loader) addConstraints(n *Node, e *entry, column string) {
	for _, item := range asList(e.Get("constraints")) {
		constraint := asDict(item)
		columns := asTexts(constraint.Get("columns"))
		if column != "" {
			columns = []string{column}
		}
		terms := make([]string, len(constraintTerms))
		for i, key := range constraintTerms {
			terms[i] = dbt.Shown(constraint.Get(key))
		}
		n.Resource.Constraints = append(n.Resource.Constraints, lineage.Constraint{
			Type: asText(constraint.Get("type")), Column: column, Terms: strings.Join(terms, "\n"),
		})
		for _, key := range [...]string{"columns", "expression"} {
			// The expression of any other type is a clause.
			if key == "columns" && column == "" || key == "expression" && constraint.Get("type") == "check" {
				for _, p := range e.in.properties.pieces(constraint, key) {
					n.Written = append(n.Written, Keyed{ConstraintKey, p})
				}
			}
		}
		switch constraint.Get("type") {
		case "primary_key", "unique":
			n.addKey(columns)
		case "foreign_key":
			for _, reference := range l.referencesIn(asText(constraint.Get("to")), n) {
				if to := l.Resolve(n.Package, reference); n.Kind == lineage.Model && (to == nil || to.ID != n.ID) {
					n.references = append(n.references, reference)
				}
			}
		}
	}
}

// constraintTerms are the keys by which dbt tells two constraints of one type apart.
var constraintTerms = []string{"name", "expression", "columns", "to", "to_columns"}

// asTime reads a date, with or without a time of day. It is zero for anything else.
func asTime(value template.Value) time.Time {
	if value == nil {
		return time.Time{}
	}
	text := strings.Replace(asText(value), "T", " ", 1)
	for _, layout := range []string{time.DateTime + "Z07:00", time.DateTime, time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.UTC()
		}
	}
	return time.Time{}
}
