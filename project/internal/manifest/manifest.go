// Package manifest loads a dbt project: its packages, properties and macros,
// and every node with its config, its relation and the parents that dbt would record.
package manifest

import (
	"reflect"
	"sync/atomic"

	"headwater/lineage"
	"headwater/project/files"
	"headwater/template"
	"headwater/template/dbt"
)

// Manifest is a loaded project. It does not change, and is safe for concurrent use.
type Manifest struct {
	*layout
	Env *dbt.Environment
	// Nodes are the enabled ones, in a fixed order.
	Nodes       []*Node
	Diagnostics []lineage.Diagnostic
	// Refusals are what would stop dbt, and do not stop a scan.
	Refusals []lineage.Diagnostic
	// Files holds the text of each file that was read, by the path that reports show.
	Files map[string]string
	// Common are the paths of the files that can bear on any node: those of macros, dbt_project.yml and vars.yml.
	Common []string
	About  lineage.About

	index
	graph  *dbt.Graph
	stages stages
}

// Node is a resource.
type Node struct {
	dbt.Node
	Kind lineage.Kind
	// Foreign marks a stand-in for a node that is defined elsewhere.
	Foreign bool
	// Peer marks one for a model of a project that is known.
	Peer  bool
	Place lineage.Place
	// Text is set for a node that has code in a file, or that a YAML file defines with its parents.
	Text *files.Text
	// Undiscovered says that the first render failed, so that Parents may lack some.
	Undiscovered bool
	// HasHeader says that it called set_sql_header.
	HasHeader bool
	// Tentative says that whether the node is enabled rests on something unknown.
	Tentative bool
	// Unnamed says that the name of a source's table rests on something unknown.
	Unnamed bool
	// Doubt is set where the node is one of several of its name, chosen on something unknown.
	Doubt *template.Cause
	// Seed is set for a seed whose header could be read.
	Seed     *Seed
	Resource *lineage.Resource
	// Columns are those that YAML documents.
	Columns []Column
	Keys    [][]string
	// Accepted gives the values that tests allow, by column in lower case.
	Accepted map[string][]template.Value
	// One of these is set for a node of that kind. A saved query has a Metric.
	Semantic *SemanticModel
	Metric   *Metric
	UnitTest *UnitTest
	Function *Function
	// Arguments are a generic test's.
	Arguments *template.Dict
	// Written holds the texts of its settings, its constraints and a test's arguments, as a YAML file has them.
	Written []Keyed
	// Uses are those of the renders that loaded it, if the load recorded.
	Uses []dbt.Use
	// Diagnostics are those of loading. An error among them means that the node cannot be analysed.
	Diagnostics []lineage.Diagnostic

	home home
	// enabledAs is that setting as it was given.
	enabledAs template.Value
	// block is set for a snapshot that shares its file.
	block      *template.Block
	draft      *atomic.Pointer[Draft]
	entry      *entry
	references []dbt.Reference
	// about and parts stand for entry in a node that has no columns or tests of the usual kind.
	about *entry
	parts []part
	// goesWith is the model that the node is disabled with, if there is one.
	goesWith dbt.Reference
	// source is the entry of a table's source, and disabledTests are the node's generic tests that do not run, in a load for detail.
	source        *entry
	disabledTests []lineage.DisabledTest
}

// Draft is what loading has made of a node's SQL, and analysing it would otherwise make again.
type Draft struct {
	// Template is nil if it cannot be parsed.
	Template *template.Template
	// Rendering is the first render, if a second could not differ from it. Uses holds all that it used.
	Rendering *dbt.Rendering
	Uses      []dbt.Use
}

// TakeDraft gives the node's draft to the first who asks, as drafts are too large to keep, and nil to any other.
func (n *Node) TakeDraft() *Draft {
	if n.draft == nil {
		return nil
	}
	return n.draft.Swap(nil)
}

// Parse parses the node's SQL.
func (n *Node) Parse() (*template.Template, error) {
	if n.block != nil {
		return n.block.Template()
	}
	return template.Parse(n.Place.Path, n.Code)
}

// Equal reports whether two loads made the same of a node. A seed's rows do not count.
func (n *Node) Equal(other *Node) bool {
	if n == other {
		return true
	}
	plain := func(n *Node) []any {
		facts := []any{
			n.Place, n.Undiscovered, n.HasHeader, n.Tentative, n.Unnamed, n.Doubt, n.Resource, n.Columns, n.Keys, n.Diagnostics, n.references,
			n.Semantic, n.Metric, n.UnitTest, n.Function, n.Written,
		}
		if n.Seed != nil {
			facts = append(facts, n.Seed.Header, n.Seed.Quoted)
		}
		return facts
	}
	return n.Node.Equal(&other.Node) && reflect.DeepEqual(plain(n), plain(other))
}

// Column is a documented column.
type Column struct {
	Name, DataType string
	Quoted         bool
}

// Graph gives the nodes as templates see them.
func (m *Manifest) Graph() *dbt.Graph { return m.graph }

// Locate turns a range of the node's template into a place as written.
func (n *Node) Locate(at template.Range) lineage.Place {
	if n.Text == nil {
		return n.Place
	}
	return n.Text.Locate(at)
}

// HasRelation reports whether the node is something that a query can read.
func (n *Node) HasRelation() bool {
	return n.Kind == lineage.Model || n.Kind == lineage.Seed || n.Kind == lineage.Snapshot || n.Kind == lineage.Source
}

// IsSurelyEphemeral is IsEphemeral where that rests on nothing unknown.
func (n *Node) IsSurelyEphemeral() bool {
	_, known := n.known("materialized")
	return known && n.IsEphemeral()
}

func (n *Node) report(d lineage.Diagnostic) {
	d.Node = n.ID
	n.Diagnostics = append(n.Diagnostics, d)
}
