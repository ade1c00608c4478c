package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/suggest"
	"headwater/template"
	"headwater/template/dbt"
)

// checkProject looks for what dbt refuses in the project as a whole. It is quick, and is done anew at each load.
func (l *loader) checkProject(schemas []*schemaFile) {
	l.checkBlocks(l.stages.macroFiles)
	l.checkBlocks(l.stages.docsFiles)
	l.checkRelations()
	l.checkAccess()
	l.checkMeasures()
	l.checkSelectors()
	if !l.absent.loose && len(l.absent.withNodes) == 0 {
		l.checkGroups(section(schemas, "groups"))
		l.checkWaysToBuild()
	}
}

// checkBlocks refuses a macro or a docs block whose package has another of its name.
func (l *loader) checkBlocks(contents []*content) {
	type name struct{ home, prefix, name string }
	seen := map[name]*template.Block{}
	for _, c := range contents {
		for _, block := range c.blocks {
			key := name{c.home.name, "", block.Name}
			if bare, isTest := strings.CutPrefix(block.Name, "test_"); block.Kind == "test" {
				key.prefix = "test_"
			} else if isTest {
				key.prefix, key.name = "test_", bare
			}
			// A materialization has one block for each adapter.
			if earlier := seen[key]; earlier == nil && block.Kind != "materialization" {
				seen[key] = block
			} else if block.Kind != "materialization" && !l.absent.loose {
				l.refuse(&Node{}, block.Name, c.text.Place(block.Start), "%s is already defined in %s", block.Name, earlier.Path).Code = lineage.CodeDuplicateNode
			}
		}
	}
}

// checkRelations refuses two nodes that would be built as one table, and a name that has versions and is without one too.
func (l *loader) checkRelations() {
	builders := make(map[dbt.Name]*Node, len(l.others.admitted))
	for _, at := range l.others.admitted {
		n := l.others.candidates[at]
		if !n.HasRelation() || n.Tentative {
			continue
		}
		if n.Version != nil && l.Node("model."+n.Package+"."+n.Name) != nil {
			l.refuse(n, n.Name, n.Place, "%s has versions, and is also a model without any", n.Name).Code = lineage.CodeDuplicateNode
		}
		other := builders[n.Relation]
		if other == nil {
			builders[n.Relation] = n
			continue
		}
		d := l.refuseSetting(n, "alias", "%s and %s would both be built as %s", other.Label(), n.Label(), n.Relation)
		d.Code, d.Hint = lineage.CodeDuplicateNode, "give one of them another alias or schema"
		if !n.isSurelyNamed() || !other.isSurelyNamed() {
			d.Severity, d.Cause = lineage.Warning, "two relations have one name, which rests on something unknown"
		}
	}
}

func (n *Node) isSurelyNamed() bool {
	return !n.RelationUnsure && !slices.ContainsFunc([]string{"database", "schema", "alias"}, func(key string) bool {
		return isUncertain(n.Config.Get(key))
	})
}

func isUncertain(v template.Value) bool {
	_, uncertain := v.(dbt.Uncertain)
	return uncertain
}

// checkAccess refuses a ref to a private model from outside its group, and to a package's that it keeps to itself.
func (l *loader) checkAccess() {
	restricted := map[string]bool{}
	for _, p := range l.projects {
		restricted[p.name] = dbt.IsTrue(p.file.top.Get("restrict-access"))
	}
	guarded := map[string]*Node{}
	for _, n := range l.Nodes {
		if n.Kind != lineage.Model {
			continue
		}
		if access, ok := n.known("access"); ok && access == "private" || restricted[n.Package] && access != "public" {
			guarded[n.ID] = n
		}
	}
	for i := 0; i < len(l.Nodes) && len(guarded) > 0; i++ {
		n := l.Nodes[i]
		for _, id := range n.Parents {
			if parent := guarded[id]; parent != nil && n.Kind != lineage.UnitTest {
				l.checkReach(n, parent, restricted[parent.Package])
			}
		}
	}
}

func (l *loader) checkReach(n, parent *Node, restricted bool) {
	member := n
	if test := n.Resource.Test; test != nil {
		member = l.Node(test.Target)
	}
	group, place := parent.Setting("group"), l.PlaceOfReference(n, parent)
	var d *lineage.Diagnostic
	switch {
	case restricted && n.Package != parent.Package:
		d = l.refuse(n, parent.Name, place, "%s is not public, and the package %s restricts access", parent.Label(), parent.Package)
	case parent.Setting("access") != "private" || group != "" && member.Setting("group") == group:
		return
	case group == "":
		d = l.refuse(n, parent.Name, place, "%s is private and in no group, so nothing can refer to it", parent.Label())
	default:
		d = l.refuse(n, parent.Name, place, "%s is private to the group %s", parent.Label(), dbt.Shown(parent.Config.Get("group")))
		d.Hint = "join that group, or set its access to protected"
	}
	d.Code = lineage.CodeAccess
}

// checkMeasures refuses a measure's name that two semantic models use.
func (l *loader) checkMeasures() {
	owners := map[string]*Node{}
	for _, at := range l.others.admitted {
		n := l.others.candidates[at]
		if n.Semantic == nil || n.goesWith.Name != "" {
			continue
		}
		for _, e := range n.Semantic.Elements {
			if other := owners[e.Name]; e.Role == Measure && other != nil {
				l.refuse(n, e.Name, n.Place, "the measure %s is already defined in %s", e.Name, other.Name).Code = lineage.CodeDuplicateNode
			} else if e.Role == Measure {
				owners[e.Name] = n
			}
		}
	}
}

func (l *loader) checkGroups(groups []*entry) {
	names := map[string]bool{}
	for _, group := range groups {
		names[group.name()] = true
	}
	for _, at := range l.others.admitted {
		n := l.others.candidates[at]
		if group, ok := n.known("group"); ok && group != "" && !names[group] && n.Kind != lineage.Exposure && n.Kind != lineage.UnitTest {
			l.refuseSetting(n, "group", "there is no group named %s", dbt.Shown(n.Config.Get("group"))).Hint = nearest(group, names, "list it under groups in a properties file")
		}
	}
}

// The materializations and the incremental strategies of dbt and its adapters.
var (
	materializations = setOf(
		"view", "table", "incremental", "ephemeral", "seed", "snapshot", "test", "unit", "function", "clone", "copy", "external",
		"materialized_view", "dynamic_table", "streaming_table", "metric_view", "table_function", "dictionary",
		"distributed_table", "distributed_incremental", "materializedview", "source", "source_table", "sink", "index",
	)
	strategies = setOf(
		"default", "append", "merge", "delete+insert", "delete_insert", "insert_overwrite", "microbatch", "replace_where", "legacy",
	)
)

// checkWaysToBuild refuses a materialization or a strategy that nothing defines.
func (l *loader) checkWaysToBuild() {
	built, added, ownIncremental := maps.Clone(materializations), maps.Clone(strategies), false
	snapshots := setOf("check", "timestamp")
	for _, c := range l.stages.macroFiles {
		for _, block := range c.blocks {
			if block.Kind == "materialization" {
				built[block.Name], ownIncremental = true, ownIncremental || block.Name == "incremental"
			} else if name, found := strings.CutPrefix(block.Name, "get_incremental_"); found {
				added[strings.TrimSuffix(name, "_sql")] = true
			}
			if name, found := strings.CutPrefix(block.Name, "snapshot_"); found {
				snapshots[strings.TrimSuffix(name, "_strategy")] = true
			}
			ownIncremental = ownIncremental || strings.Contains(block.Name, "incremental_strategy")
		}
	}
	for _, at := range l.others.admitted {
		n := l.others.candidates[at]
		if strategy, ok := n.known("strategy"); ok && n.Kind == lineage.Snapshot && strategy != "" && !snapshots[strategy] &&
			!strings.Contains(strategy, ".") && n.Materialized() == "snapshot" && !l.Env.Materializes("snapshot") {
			l.refuseSetting(n, "strategy", "there is no snapshot strategy named %s", dbt.Shown(n.Config.Get("strategy"))).Hint = nearest(strategy, snapshots, "")
		}
		way, ok := n.known("materialized")
		if !ok || n.Kind != lineage.Model {
			continue
		}
		if !built[way] && len(l.absent.names) == 0 {
			l.refuseSetting(n, "materialized", "there is no materialization named %s", dbt.Shown(n.Config.Get("materialized"))).Hint = nearest(way, built, "")
		}
		strategy, ok := n.known("incremental_strategy")
		if ok && way == "incremental" && !ownIncremental && strategy != "" && !added[strings.ReplaceAll(strategy, "+", "_")] {
			l.refuseSetting(n, "incremental_strategy", "there is no incremental strategy named %s", dbt.Shown(n.Config.Get("incremental_strategy"))).Hint =
				nearest(strategy, added, "")
		}
	}
}

func nearest(name string, names map[string]bool, otherwise string) string {
	hint := ""
	if near := suggest.Nearest(name, slices.Sorted(maps.Keys(names)), 1); near != nil {
		hint = "did you mean " + near[0] + "?"
	}
	return cmp.Or(hint, otherwise)
}
