package project

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/charset"
	"headwater/project/files"
	"headwater/project/internal/adapter"
	"headwater/resolve"
	"headwater/resolve/catalog"
	"headwater/resolve/script"
	"headwater/template/dbt"
)

var errNoCatalog = errors.New("it is not the catalog.json that dbt docs generate writes")

// unlistedColumns is the one column that dbt-bigquery gives a table whose own it cannot list.
const unlistedColumns = "<unknown>"

// describedTable is an entry of a dbt catalog.json.
type describedTable struct {
	Metadata struct{ Database, Schema, Name string }
	Columns  map[string]describedColumn
}

type describedColumn struct {
	Name, Type string
	Index      int
}

// isGarbled reports whether a name has the character that JSON's decoder puts for a byte that is not UTF-8.
func (t describedTable) isGarbled() bool {
	names := slices.AppendSeq([]string{t.Metadata.Database, t.Metadata.Schema, t.Metadata.Name}, maps.Keys(t.Columns))
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "\uFFFD") })
}

// declared lists the columns in order. BigQuery also lists each field of a struct, which is no column.
func (t describedTable) declared(by adapter.Adapter, doubtful bool) []resolve.Declared {
	names := slices.SortedFunc(maps.Keys(t.Columns), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.Columns[a].Index, t.Columns[b].Index), cmp.Compare(a, b))
	})
	columns := make([]resolve.Declared, 0, len(names))
	for _, name := range names {
		if parent, _, nested := strings.Cut(name, "."); nested {
			if _, isField := t.Columns[parent]; isField {
				continue
			}
		}
		c := t.Columns[name]
		typ := by.Listed(c.Type)
		if doubtful {
			typ = typ.AsDocumented()
		}
		columns = append(columns, resolve.Declared{Name: cmp.Or(c.Name, name), Type: typ, Exact: true})
	}
	return columns
}

// listsNamesOnly reports whether many columns all have one type, as in a catalog that
// was written from a list of names. That type is then no ground for an error.
func listsNamesOnly(tables map[string]describedTable) bool {
	const many = 8
	columns, typ := 0, ""
	for _, table := range tables {
		for _, c := range table.Columns {
			if columns++; columns > 1 && c.Type != typ {
				return false
			}
			typ = c.Type
		}
	}
	return columns >= many
}

// declarations are the tables that the user has described, in a catalog.json and in DDL.
type declarations struct {
	catalog *catalog.Catalog
	// described holds the columns of the catalog.json's tables, by dbt's ids.
	described map[string][]resolve.Declared
	schemas   []script.Script
	// exported says that the catalog is a CSV, which knows tables by name alone.
	exported bool
	// read holds the real paths of the files.
	read        map[string]bool
	names       map[string]*lineage.Names
	diagnostics []lineage.Diagnostic
}

// declare reads the catalog.json and runs the schema files.
func (s *scan) declare() (*declarations, error) {
	d, err := s.openCatalog()
	if err != nil {
		return nil, err
	}
	results, _ := script.Run(d.catalog, d.schemas)
	d.names = namesByPath(d.schemas, results)
	for _, result := range results {
		d.diagnostics = append(d.diagnostics, result.Diagnostics...)
	}
	return d, nil
}

// openCatalog makes the catalog, with the tables of the catalog.json, and reads the schema files.
func (s *scan) openCatalog() (*declarations, error) {
	d := &declarations{read: map[string]bool{}, catalog: catalog.New(resolve.Options{
		Dialect: s.dialect, OmitCountArgument: s.OmitCountArgument, Detail: s.Detail, ResultSets: s.ResultSets, Digests: s.Digests, Names: s.Names,
		Unfinished: s.unfinished,
		Clearers:   lineage.ClearersOf(s.policies()),
	}, s.SearchPath)}
	if s.Catalog != "" {
		d.read[s.Files.Real(s.absolute(s.Catalog))] = true
		read := s.readCatalog
		if s.isExport(s.absolute(s.Catalog)) {
			read = s.readExport
		}
		if err := read(d); err != nil {
			return nil, fmt.Errorf("cannot read the catalog %s: %w", s.Catalog, err)
		}
	}
	return d, s.readSchemas(d)
}

// use adds the declarations' texts and faults to the scan's.
func (s *scan) use(d *declarations) {
	s.origin.Dialect, s.diagnostics = s.dialect.Name, append(s.diagnostics, d.diagnostics...)
	s.origin.ScriptNames = d.names
	s.noteExcluded()
	s.origin.Policies = s.policies()
	if len(d.schemas) > 0 {
		s.origin.Files = maps.Clone(s.origin.Files)
	}
	for _, schema := range d.schemas {
		s.origin.Files[schema.Path] = schema.SQL
	}
}

// catalogTables reads the catalog.json at an absolute path.
func (s *scan) catalogTables(path string) (map[string]describedTable, error) {
	f, err := s.Files.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var catalog struct {
		Nodes, Sources map[string]describedTable
		// Macros shows a manifest.json, whose columns are only those documented.
		Macros *struct{}
	}
	if err := json.NewDecoder(files.Decode(f)).Decode(&catalog); err != nil {
		return nil, fmt.Errorf("%w: %w", errNoCatalog, err)
	}
	if catalog.Nodes == nil && catalog.Sources == nil || catalog.Macros != nil {
		return nil, errNoCatalog
	}
	tables := map[string]describedTable{}
	maps.Copy(tables, catalog.Nodes)
	maps.Copy(tables, catalog.Sources)
	return tables, nil
}

func (s *scan) readCatalog(into *declarations) error {
	tables, err := s.catalogTables(s.absolute(s.Catalog))
	if err != nil {
		return err
	}
	doubtful := listsNamesOnly(tables)
	into.described = make(map[string][]resolve.Declared, len(tables))
	for _, id := range slices.Sorted(maps.Keys(tables)) {
		table := tables[id]
		if table.isGarbled() {
			if line := s.Files.FirstInvalidLine(s.absolute(s.Catalog)); line > 0 {
				return fmt.Errorf("it is not UTF-8, first on line %d, and that garbles a name in %q; %s", line, id, charset.Remedy)
			}
		}
		if _, unlisted := table.Columns[unlistedColumns]; unlisted {
			continue
		}
		into.described[id] = table.declared(adapter.For(s.dialect.Name), doubtful)
		name := dbt.Name{Database: table.Metadata.Database, Schema: table.Metadata.Schema, Identifier: table.Metadata.Name}
		if name.Identifier != "" && len(table.Columns) > 0 {
			into.catalog.Describe(name.Parts(), into.described[id])
		}
	}
	return nil
}

// SchemaError says that one of Options.Schemas names no DDL.
type SchemaError struct {
	Path string
	Err  error
}

func (e *SchemaError) Error() string { return e.Err.Error() }

func (e *SchemaError) Unwrap() error { return e.Err }

func (s *scan) readSchemas(into *declarations) error {
	for _, path := range s.Schemas {
		named, err := s.expand(path)
		if err != nil {
			return &SchemaError{path, err}
		}
		for _, file := range s.filesUnder(named, scriptExtensions, func(string) bool { return true }) {
			if s.isModel != nil && s.isModel(file.Path) {
				return &SchemaError{path, fmt.Errorf("%s is a model of the project, so it cannot be a schema", file.Path)}
			}
			content, err := s.Files.Read(file.Disk)
			if err != nil {
				return fmt.Errorf("cannot read the schema %s: %w", path, err)
			}
			text := &files.Text{Path: file.Path, Text: content}
			s.diagnostics = append(s.diagnostics, text.EncodingWarnings()...)
			into.read[s.Files.Real(file.Disk)] = true
			into.schemas = append(into.schemas, script.Script{Text: resolve.Text{SQL: content, Path: file.Path, Locate: text.Between}, DeclaresOnly: true})
		}
	}
	// What could not be listed stays with the declarations, which may outlast the scan.
	into.diagnostics, s.diagnostics = s.diagnostics, nil
	return nil
}
