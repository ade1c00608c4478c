package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/project/files"
	"headwater/project/internal/adapter"
	"headwater/project/internal/manifest"
	"headwater/resolve"
	"headwater/resolve/dialect"
	"headwater/template/dbt"
)

// exports are what other projects can see of one. They do not change.
type exports struct {
	dialect string
	models  []manifest.PeerModel
	// builders is nil where a manifest.json gave the models.
	builders manifest.Builders
	// tables holds theirs, by id.
	tables map[string]*resolve.Table
}

func (s *Snapshot) findExports() *exports {
	e := &exports{dialect: s.results.Dialect.Name, models: s.results.Manifest.AsPeer(), tables: map[string]*resolve.Table{}}
	for _, model := range e.models {
		e.tables[model.ID] = s.results.Table(model.ID)
	}
	e.builders = manifest.BuildersAmong(e.models)
	return e
}

// buildSourceOf reports whether one of the models builds a table that is a source of another project on such a warehouse.
func (e *exports) buildSourceOf(reader *Snapshot) bool {
	m := reader.results.Manifest
	return e.dialect == reader.results.Dialect.Name && slices.ContainsFunc(m.Nodes, func(n *manifest.Node) bool {
		if n.Kind != lineage.Source {
			return false
		}
		_, found := e.builders.Find(m, n.Relation)
		return found
	})
}

func (e *exports) equal(other *exports) bool {
	return e == other || e.dialect == other.dialect && slices.Equal(e.models, other.models) && maps.EqualFunc(e.tables, other.tables, (*resolve.Table).Equal)
}

// peers are the exports that a project is scanned with, by the name of each other project.
type peers map[string]*exports

func (p peers) equal(other peers) bool { return maps.EqualFunc(p, other, (*exports).equal) }

func (p peers) models() manifest.Peers {
	models := manifest.Peers{}
	for name, e := range p {
		models[name] = e.models
	}
	return models
}

// tablesIn gives the tables as a dialect sees them. Another warehouse's types are not its own.
func (p peers) tablesIn(d *dialect.Dialect) map[string]*resolve.Table {
	tables := map[string]*resolve.Table{}
	for _, e := range p {
		for id, table := range e.tables {
			if e.dialect != d.Name {
				columns := make([]resolve.Declared, len(table.Columns))
				for i, c := range table.Columns {
					columns[i].Name = c.Name
				}
				table = resolve.DeclareTable(id, columns, table.Open, d).WithKeys(table.Keys)
			}
			tables[id] = table
		}
	}
	return tables
}

var errNoManifest = errors.New("it is not the manifest.json that dbt writes")

// manifestFile is a manifest.json that has been read.
type manifestFile struct {
	project string
	*exports
	// documented holds its models with the tags and meta of their columns, and no lineage.
	documented *lineage.Graph
}

// listedModel is a node of a manifest.json.
type listedModel struct {
	Type                    string `json:"resource_type"`
	Package                 string `json:"package_name"`
	Name, Access            string
	Database, Schema, Alias string
	Version                 json.RawMessage
	Latest                  json.RawMessage `json:"latest_version"`
	Columns                 listedColumns
	Config                  struct {
		Materialized string
		Contract     struct {
			Enforced   bool
			AliasTypes *bool `json:"alias_types"`
		}
	}
}

// listedColumns are a model's documented columns, in their order.
type listedColumns struct {
	columns []manifest.Column
	notes   []lineage.DocumentedColumn
}

// UnmarshalJSON reads an object whose keys are the columns' names.
func (l *listedColumns) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		var column struct {
			DataType string `json:"data_type"`
			Quote    bool
			Tags     []string
			Meta     map[string]any
		}
		name, err := decoder.Token()
		if err == nil {
			err = decoder.Decode(&column)
		}
		if err != nil {
			return err
		}
		l.columns = append(l.columns, manifest.Column{Name: fmt.Sprint(name), DataType: column.DataType, Quoted: column.Quote})
		l.notes = append(l.notes, lineage.DocumentedColumn{Name: fmt.Sprint(name), Notes: lineage.Notes{Tags: column.Tags, Meta: column.Meta}})
	}
	return nil
}

// versionText spells a version, which may be a number or a string.
func versionText(raw json.RawMessage) string {
	if text := string(raw); text != "null" {
		return strings.Trim(text, `"`)
	}
	return ""
}

// readManifest reads another project's models. The catalog.json beside it, if there is one, gives their columns.
func (s *scan) readManifest(path string) (*manifestFile, error) {
	f, err := s.Files.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var document struct {
		Metadata struct {
			Project string `json:"project_name"`
			Adapter string `json:"adapter_type"`
		}
		Nodes map[string]listedModel
	}
	if err := json.NewDecoder(files.Decode(f)).Decode(&document); err != nil {
		return nil, fmt.Errorf("%w: %w", errNoManifest, err)
	}
	if document.Metadata.Project == "" || document.Nodes == nil {
		return nil, fmt.Errorf("%w since version 1.6", errNoManifest)
	}
	d, err := dialect.Lookup(document.Metadata.Adapter)
	if err != nil {
		d, _ = dialect.Lookup(dialect.Generic)
	}
	var catalog map[string]describedTable
	if beside := catalogBeside(path); s.Files.Exists(beside) {
		if catalog, err = s.catalogTables(beside); err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Base(beside), err)
		}
	}
	e := &exports{dialect: d.Name, tables: map[string]*resolve.Table{}}
	var documented []*lineage.Node
	for _, id := range slices.Sorted(maps.Keys(document.Nodes)) {
		n := document.Nodes[id]
		if n.Type != "model" || n.Package != document.Metadata.Project {
			continue
		}
		model := manifest.PeerModel{
			ID: id, Name: n.Name, Version: versionText(n.Version), Latest: versionText(n.Version) == versionText(n.Latest), Access: n.Access,
			Relation: dbt.Name{Database: n.Database, Schema: n.Schema, Identifier: n.Alias}, Ephemeral: n.Config.Materialized == "ephemeral",
		}
		e.models, e.tables[id] = append(e.models, model), n.table(id, catalog[id], document.Metadata.Adapter, d)
		documented = append(documented, &lineage.Node{
			ID: id, Kind: lineage.Model, Name: n.Name, Status: lineage.OK, Resource: &lineage.Resource{Documented: n.Columns.notes},
			Derivation: lineage.Derivation{Columns: columnsNamed(e.tables[id])},
		})
	}
	origin := lineage.Origin{Root: filepath.Dir(path), Project: document.Metadata.Project}
	return &manifestFile{document.Metadata.Project, e, lineage.Merge(documented, nil, origin)}, nil
}

func columnsNamed(table *resolve.Table) []lineage.Column {
	columns := make([]lineage.Column, len(table.Columns))
	for i, c := range table.Columns {
		columns[i].Name = c.Name
	}
	return columns
}

func catalogBeside(manifest string) string {
	return filepath.Join(filepath.Dir(manifest), "catalog.json")
}

// table gives a model's columns by its contract, or else by the catalog, or else by its documentation, which may not be whole.
func (n *listedModel) table(id string, catalogued describedTable, adapterName string, d *dialect.Dialect) *resolve.Table {
	ad, contract := adapter.For(d.Name), n.Config.Contract
	switch {
	case contract.Enforced:
		return resolve.DeclareTable(id, adapter.ListColumns(n.Columns.columns, func(spelt string) *datatype.Type {
			if contract.AliasTypes == nil || *contract.AliasTypes {
				spelt = dbt.TranslateType(adapterName, spelt)
			}
			return ad.Read(spelt)
		}), false, d)
	case len(catalogued.Columns) > 0:
		return resolve.DeclareTable(id, catalogued.declared(ad, false), false, d)
	}
	return resolve.DeclareTable(id, adapter.ListColumns(n.Columns.columns, ad.Documented), true, d)
}

// readManifests gives the files that the options name, by absolute path. It takes over those that have not changed.
func (s *scan) readManifests(past *history) (map[string]*manifestFile, error) {
	read := map[string]*manifestFile{}
	for _, named := range s.Manifests {
		path := s.absolute(named)
		if past != nil && past.earlier != nil && past.changed != nil && !slices.Contains(past.changed, path) && !slices.Contains(past.changed, catalogBeside(path)) {
			read[path] = past.earlier.manifests[path]
		}
		if read[path] != nil {
			continue
		}
		var err error
		if read[path], err = s.readManifest(path); err != nil {
			return nil, fmt.Errorf("cannot read the manifest %s: %w", named, err)
		}
	}
	return read, nil
}

// withManifests adds the projects that only a manifest.json gives.
func (p peers) withManifests(read map[string]*manifestFile) peers {
	all := peers{}
	for _, path := range slices.Sorted(maps.Keys(read)) {
		all[read[path].project] = read[path].exports
	}
	maps.Copy(all, p)
	return all
}
