package dbt

import (
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template"
)

// materialization is one that a project or a package defines.
type materialization struct {
	*template.Block
	// adapter is "default" for one that serves any.
	adapter string
	inRoot  bool
}

// queryMaterializations are dbt's and the adapters' own that store a query's result as it is. No package replaces one.
var queryMaterializations = strings.Fields(`view table incremental ephemeral snapshot test materialized_view dynamic_table streaming_table
	external distributed_table distributed_incremental dictionary table_function`)

// TakesQuery reports whether a materialization is one of those.
func TakesQuery(materialized string) bool {
	return slices.Contains(queryMaterializations, materialized)
}

var (
	adapterArgument = regexp.MustCompile(`adapter\s*=\s*['"](\w+)`)
	selectWord      = regexp.MustCompile(`(?i)\bselect\b`)
)

func materializationUse(name string) string { return "materialization " + name }

func (m *macroSet) findMaterializations(packages []Package) {
	m.materializations = map[string][]materialization{}
	for i, p := range packages {
		for _, block := range p.Macros {
			if block.Kind == "materialization" {
				found := materialization{block, "default", i == 0}
				if match := adapterArgument.FindStringSubmatch(block.Text()[:block.BodyStart-block.Start]); match != nil {
					found.adapter = match[1]
				}
				m.materializations[block.Name] = append(m.materializations[block.Name], found)
			} else if i == 0 && (strings.HasSuffix(block.Name, "create_table_as") || strings.HasSuffix(block.Name, "create_view_as")) {
				m.wrapsQueries = m.wrapsQueries || selectWord.MatchString(block.Text())
			}
		}
	}
}

func (c *Changes) compareMaterializations(was, now []*template.Block) {
	texts := map[string][2]string{}
	for side, blocks := range [...][]*template.Block{was, now} {
		for _, block := range blocks {
			if block.Kind == "materialization" {
				both := texts[block.Name]
				both[side] += block.Text()
				texts[block.Name] = both
			}
		}
	}
	for name, both := range texts {
		if both[0] != both[1] {
			c.add(MacroUse, materializationUse(name))
		}
	}
}

// builder gives the project's code that builds a node, or nil where that is dbt's own.
func (e *Environment) builder(name string) template.Value {
	e.uses.note(MacroUse, materializationUse(name))
	if defined := e.macros.materializations[name]; defined != nil {
		// With no adapter known, any may be the one.
		for _, adapter := range slices.Concat(e.adapter.prefixes, []string{e.adapter.name}) {
			for _, m := range defined {
				if (m.adapter == adapter || adapter == "") && (m.inRoot || !TakesQuery(name)) {
					return m.Macro(nil)
				}
			}
		}
	}
	switch {
	case name == "view" && e.macros.wrapsQueries && e.Overrides("create_view_as"):
		return running("create_view_as(this, sql)")
	case (name == "table" || name == "incremental") && e.macros.wrapsQueries && e.Overrides("create_table_as"):
		return running("create_table_as(false, this, sql)")
	}
	return nil
}

// running makes a builder that runs the statement which an expression gives.
func running(expression string) template.Func {
	return func(s *template.State, _ template.Args) (template.Value, error) {
		r := renderOf(s)
		sql, err := r.renderSnippet(s, "{{ "+expression+" }}")
		r.noteQuery(s, sql)
		return nil, err
	}
}

// The comments between which a materialization is given a model's SQL.
const (
	modelStart = "/* start of the model */"
	modelEnd   = "/* end of the model */"
)

var (
	writesTable = regexp.MustCompile(`(?is)\b(?:create\s+(?:\w+\s+){0,4}?(?:table|view)|insert|merge)\b|\balter\s+table\b.*\b(?:add\s+column|drop\s+column|rename\s+column)\b`)
	// storesAsIs matches a statement that makes a table or a view of the model, once the model's own SQL is cut out.
	storesAsIs = regexp.MustCompile(`(?is)^[^;]*\bcreate\b[^;]*\bas[\s(]*(?:select\s+\*\s+from[\s(]+)?` + regexp.QuoteMeta(modelStart) + `[\s)]*(?:(?:as\s+)?\w+[\s)]*)?;?\s*$`)
	sqlComment = regexp.MustCompile(`(?m)--.*$`)
)

// Reshapes runs the project's own code for building a node for the first time, if it has any. It gives
// a cause unless that surely makes a table with the columns of the node's SQL, or leaves it to dbt to.
func (e *Environment) Reshapes(node *Node, sql string, run Run) *template.Cause {
	name := node.Materialized()
	reshaped := func() *template.Cause {
		return new(newCause(lineage.CodeDynamicSQL, hintBuilt, "the project's own way of building this %s may change its columns", node.Type))
	}
	if name == "snapshot" && e.Overrides("build_snapshot_table") {
		return reshaped()
	}
	builder := e.builder(name)
	if builder == nil {
		if _, uncertain := node.Config.Get("materialized").(Uncertain); uncertain || TakesQuery(name) || len(e.project.Missing) == 0 {
			return nil
		}
		return new(newCause(lineage.CodeMissingPackage, HintInstall, "the materialization %s may be in a package that is not installed", Shown(node.Config.Get("materialized"))))
	}
	for {
		r := e.materialize(builder, node, modelStart+"\n"+sql+"\n"+modelEnd, run)
		if r.Err != nil && !Raised(r.Err) || slices.ContainsFunc(r.Queries, changesShape) || slices.ContainsFunc(r.Causes, isMissingPackage) {
			return reshaped()
		}
		if r.Decisions == 0 || run.Assume != nil {
			return nil
		}
		run.Assume = slices.Repeat([]bool{true}, r.Decisions)
	}
}

func (e *Environment) materialize(builder template.Value, node *Node, sql string, run Run) *Rendering {
	r := e.newRender(executing, node)
	r.run = run
	r.remember("sql", sql)
	r.remember("compiled_code", sql)
	r.remember("model", &nodeView{node: node, made: template.NewDict("compiled_code", sql, "compiled_sql", sql)})
	r.Result, r.Err = template.Call(builder, template.Args{}, r.options())
	return r.Rendering
}

func isMissingPackage(cause template.Cause) bool {
	return cause.Code == string(lineage.CodeMissingPackage)
}

func changesShape(q Query) bool {
	around := q.SQL
	if before, rest, found := strings.Cut(q.SQL, modelStart); found {
		_, after, _ := strings.Cut(rest, modelEnd)
		around = before + modelStart + after
	}
	around = sqlComment.ReplaceAllString(around, "")
	return writesTable.MatchString(around) && !storesAsIs.MatchString(around)
}
