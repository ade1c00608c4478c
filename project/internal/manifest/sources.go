package manifest

import (
	"cmp"
	"maps"
	"slices"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// sourceName is a source with the package that declares it.
type sourceName struct{ home, name string }

// declareSources makes a node of each table of each source.
func (l *loader) declareSources(schemas []*schemaFile) []*Node {
	l.stages.overrides = map[sourceName]*entry{}
	var declaring []*schemaFile
	for _, file := range schemas {
		for _, e := range file.sections["sources"] {
			if overridden := asText(e.Get("overrides")); overridden != "" {
				l.stages.overrides[sourceName{overridden, e.name()}] = e
			}
		}
		if file.sections["sources"] != nil {
			declaring = append(declaring, file)
		}
	}
	l.sameAnswers = l.sameAnswers && maps.Equal(l.stages.overrides, l.earlier.overrides)
	l.stages.sources = runStage(l, l.earlier.sources, declaring, (*loader).sourcesOf)
	return slices.Concat(l.stages.sources.results()...)
}

func (l *loader) sourcesOf(file *schemaFile) (nodes []*Node) {
	for _, source := range file.sections["sources"] {
		if source.Get("overrides") != nil {
			continue
		}
		name := sourceName{file.home.name, source.name()}
		override := l.stages.overrides[name]
		l.restOn(func(later *loading) bool { return later.stages.overrides[name] == override })
		var changedTables []*entry
		if override != nil {
			changedTables = l.entries(override.in, override.Dict, "tables")
		}
		tables := l.entries(file, source.Dict, "tables")
		source = source.overridden(override, "database", "schema", "quoting", "config", "tags", "meta", "loader", "description", "freshness", "loaded_at_field", "loaded_at_query")
		config := source.config()
		extra := template.NewDict(
			"source_name", source.name(), "loader", cmp.Or[template.Value](source.Get("loader"), ""), "source_description", asText(source.Get("description")),
			"external", nil, "loaded_at_field", nil, "source_meta", asDict(config.Get("meta")).Copy(),
		)
		for _, written := range tables {
			table, described := written, written
			for _, changed := range changedTables {
				if changed.name() == table.name() {
					table = table.overridden(changed, "identifier", "quoting", "config", "tags", "meta", "external", "loaded_at_field")
					described = &entry{Dict: written.Dict, in: written.in, patch: changed}
				}
			}
			n := l.newSource(source, table, config, extra)
			if n.entry, n.Place = described, written.place(); l.options.Detail {
				n.source = source
			}
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// overridden gives a package's entry with a root project's changes to some keys. It has no places.
func (e *entry) overridden(by *entry, keys ...string) *entry {
	if by == nil {
		return e
	}
	changed := &entry{Dict: e.Copy(), in: e.in}
	for _, key := range keys {
		if value := by.Get(key); value != nil {
			changed.Set(key, value)
		}
	}
	return changed
}

// newSource makes a table's node. Config and extra hold what the source's tables share.
func (l *loader) newSource(source, table *entry, config, extra *template.Dict) *Node {
	n := newNode(lineage.Source, source.in.content, source.name(), table.name())
	n.SourceName = source.name()
	_, n.Unnamed = table.Get("name").(dbt.Uncertain)
	l.configure(n, config, table.config())
	n.Relation = l.env.DefaultName(cmp.Or(asText(table.Get("identifier")), n.Name))
	n.Relation.Schema = cmp.Or(asText(first(source.Dict, "schema", "dataset")), n.SourceName)
	n.RelationUnsure = isUncertain(first(source.Dict, "schema", "dataset")) || isUncertain(table.Get("identifier"))
	switch database := first(source.Dict, "database", "project", "catalog"); database.(type) {
	case nil:
	case dbt.Uncertain:
		n.Relation.Database = ""
	default:
		n.Relation.Database = asText(database)
		if l.Adapter == "clickhouse" && n.Relation.Schema == n.SourceName && n.Relation.Database != "" {
			// ClickHouse has databases where others have schemas.
			n.Relation.Database, n.Relation.Schema = "", n.Relation.Database
		}
	}
	n.Quoting = asDict(source.Get("quoting"))
	if own := asDict(table.Get("quoting")); own != nil {
		n.Quoting = n.Quoting.Copy()
		n.Quoting.Update(own)
	}
	n.Extra = extra
	for _, key := range []string{"external", "loaded_at_field"} {
		if value := table.Get(key); value != nil {
			n.Extra = n.Extra.Copy()
			n.Extra.Set(key, value)
		}
	}
	return n
}
