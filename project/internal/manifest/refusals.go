package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// refuse notes something that stops dbt, though the node can be analysed. The caller may amend it until the next.
func (l *loader) refuse(n *Node, subject string, place lineage.Place, format string, args ...any) *lineage.Diagnostic {
	d := failure(lineage.CodeConfig, cmp.Or(place, n.Place), format, args...)
	if d.Node, d.Subject = n.ID, subject; place.Line == 0 {
		d.Place = n.Place
	}
	if n.Tentative {
		d.Severity, d.Cause = lineage.Warning, "dbt would refuse a node that may be disabled"
	}
	l.refusals = append(l.refusals, d)
	return &l.refusals[len(l.refusals)-1]
}

// reportRefused reports a warning for a scan, which can go on, and an error in its place for a check.
func (l *loader) reportRefused(d lineage.Diagnostic) {
	l.report(d)
	d.Severity, d.Cause = lineage.Error, ""
	l.refusals = append(l.refusals, d)
}

// refuseSetting is refuse at the place of a setting's value.
func (l *loader) refuseSetting(n *Node, key, format string, args ...any) *lineage.Diagnostic {
	return l.refuse(n, key, n.PieceOf(key, n.Config.Get(key)).Place, format, args...)
}

// known gives a setting that is set, and rests on nothing unknown.
func (n *Node) known(key string) (text string, ok bool) {
	value := n.Config.Get(key)
	return asText(value), value != nil && !isUncertain(value)
}

// requireOneOf refuses a setting that is set to none of some words.
func (l *loader) requireOneOf(n *Node, key string, words ...string) {
	if text, ok := n.known(key); ok && !slices.Contains(words, text) {
		l.refuseSetting(n, key, "%s is %q, and must be one of %s", key, dbt.Shown(n.Config.Get(key)), strings.Join(words, ", "))
	}
}

// require refuses a node that lacks any of some settings.
func (l *loader) require(n *Node, what string, keys ...string) {
	for _, key := range keys {
		if value := n.Config.Get(key); value == nil || !template.Truth(dbt.Likely(value)) {
			l.refuse(n, key, n.Place, "%s must set %s", what, key)
		}
	}
}

// checkNode looks in one node for what dbt refuses.
func (l *loader) checkNode(n *Node, columns []*entry) {
	// Its config may be missing.
	if n.Undiscovered || lineage.HasErrors(n.Diagnostics) {
		return
	}
	if strings.Contains(n.Name, " ") && n.HasRelation() && n.Kind != lineage.Source && !l.allowsSpaces {
		l.refuse(n, "name", n.Place, "dbt allows no space in the name %q", n.Name)
	}
	if n.entry != nil {
		for _, e := range append([]*entry{n.entry}, columns...) {
			if template.Truth(e.Get("tests")) && template.Truth(e.Get("data_tests")) {
				l.refuse(n, "tests of "+e.name(), e.at("tests"), "%s has both tests and data_tests", e.name()).Hint = "move them all under data_tests"
			}
		}
	}
	l.checkSettings(n)
	switch n.Kind {
	case lineage.Model:
		l.checkModel(n, columns)
	case lineage.Snapshot:
		l.checkSnapshot(n)
	case lineage.Seed:
		l.checkSeed(n)
	case lineage.Test:
		l.checkVerdict(n)
	case lineage.Exposure:
		l.checkExposure(n)
	case lineage.SemanticModel:
		l.checkSemanticModel(n)
	}
}

var isoDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d|^\d{8}`)

func (l *loader) checkModel(n *Node, columns []*entry) {
	l.requireOneOf(n, "access", "private", "protected", "public")
	built, _ := n.known("materialized")
	if access, _ := n.known("access"); access == "public" && built == "ephemeral" {
		l.refuseSetting(n, "access", "an ephemeral model cannot be public")
	}
	if n.Language == "python" && (strings.Contains(n.Code, "{{") || strings.Contains(n.Code, "{%")) {
		l.refuse(n, "jinja", n.Text.Place(max(strings.Index(n.Code, "{{"), strings.Index(n.Code, "{%"))), "dbt allows no Jinja in a Python model")
	}
	if n.IsMicrobatch() && !l.env.Overrides("get_incremental_microbatch_sql") {
		l.require(n, "a microbatch model", "event_time", "begin", "batch_size")
		l.requireOneOf(n, "batch_size", "hour", "day", "month", "year")
		if begin, ok := n.known("begin"); ok && !isoDate.MatchString(begin) {
			l.refuseSetting(n, "begin", "begin must be a date such as 2026-01-31")
		}
	}
	if n.Resource.Contract && built == "incremental" {
		if change, ok := n.known("on_schema_change"); n.Config.Get("on_schema_change") == nil || ok && change != "append_new_columns" && change != "fail" {
			l.refuseSetting(n, "on_schema_change", "an incremental model with an enforced contract must set on_schema_change to append_new_columns or fail")
		}
	}
	if n.entry != nil {
		l.checkPrimaryKey(n, columns)
		l.checkVersions(n)
		l.checkContract(n, columns)
	}
}

func (l *loader) checkPrimaryKey(n *Node, columns []*entry) {
	isPrimary := func(constraint *entry) bool { return constraint.Get("type") == "primary_key" }
	declared := slices.ContainsFunc(n.entry.holder("constraints").list("constraints"), isPrimary)
	for _, column := range columns {
		if !slices.ContainsFunc(column.list("constraints"), isPrimary) {
			continue
		}
		if declared {
			l.refuse(n, "primary_key", column.at("constraints"), "%s has more than one primary_key constraint", n.Name).Hint =
				"list the key's columns in one constraint of the model"
			return
		}
		declared = true
	}
}

var constraintTypes = []string{"check", "not_null", "unique", "primary_key", "foreign_key", "custom"}

// checkContract looks at what an enforced contract says of each column.
func (l *loader) checkContract(n *Node, columns []*entry) {
	if built, _ := n.known("materialized"); !n.Resource.Contract || built != "table" && built != "view" && built != "incremental" {
		return
	}
	for _, column := range columns {
		// A struct's type may be given by its fields.
		hasFields := l.env.MayNestColumns() &&
			slices.ContainsFunc(columns, func(other *entry) bool { return strings.HasPrefix(other.name(), column.name()+".") })
		if given := column.Get("data_type"); (given == nil || given == "") && !hasFields && !l.env.Overrides("get_empty_schema_sql") {
			l.refuse(n, column.name(), column.place(), "the contract gives the column %s no data_type", column.name())
		}
	}
	for _, holder := range append([]*entry{n.entry.holder("constraints")}, columns...) {
		for _, constraint := range holder.list("constraints") {
			if kind := constraint.piece("type"); !kind.Uncertain && !slices.Contains(constraintTypes, kind.Text) {
				l.refuse(n, "constraint", kind.Place, "a constraint's type must be one of %s", strings.Join(constraintTypes, ", "))
			}
		}
	}
}

// checkVersions looks at a versioned model's entry, for its first version alone.
func (l *loader) checkVersions(n *Node) {
	e := n.entry.base
	if e == nil || e.versions[0] != n.entry {
		return
	}
	seen := map[string]bool{}
	for _, version := range e.versions {
		v := asText(version.Get("v"))
		if seen[v] {
			l.refuse(n, "v"+v, version.place(), "%s lists the version %s twice", e.name(), v)
		}
		seen[v] = true
	}
	if !seen[asText(e.latest)] {
		l.refuse(n, "latest_version", e.at("latest_version"), "latest_version is none of the versions of %s", e.name())
	}
}

func (l *loader) checkSnapshot(n *Node) {
	l.require(n, "a snapshot", "strategy", "unique_key")
	switch strategy, _ := n.known("strategy"); strategy {
	case "check":
		l.require(n, "a snapshot with the check strategy", "check_cols")
		if text, isText := n.Config.Get("check_cols").(string); isText && text != "all" && text != "" {
			l.refuseSetting(n, "check_cols", "check_cols must be all, or a list of columns")
		}
	case "timestamp":
		l.require(n, "a snapshot with the timestamp strategy", "updated_at")
		if template.Truth(dbt.Likely(n.Config.Get("check_cols"))) {
			l.refuseSetting(n, "check_cols", "a snapshot with the timestamp strategy takes no check_cols")
		}
	}
}

var exposureTypes = []string{"dashboard", "notebook", "analysis", "ml", "application"}

func (l *loader) checkExposure(n *Node) {
	e := n.entry
	if kind := e.piece("type"); !kind.Uncertain && !slices.Contains(exposureTypes, kind.Text) {
		l.refuse(n, "type", kind.Place, "an exposure's type must be one of %s", strings.Join(exposureTypes, ", "))
	}
	if first(asDict(e.Get("owner")), "name", "email") == nil {
		l.refuse(n, "owner", e.at("owner"), "the exposure %s must have an owner with a name or an email", n.Name)
	}
}

var aggregations = []string{"sum", "min", "max", "count_distinct", "sum_boolean", "average", "percentile", "median", "count"}

func (l *loader) checkSemanticModel(n *Node) {
	for i, e := range n.Semantic.Elements {
		// Within a model's entry, a metric may have the name of a dimension.
		if e.Column != e.Name && n.goesWith.Name == "" {
			l.refuse(n, e.Name, n.parts[i].entry.place(), "the semantic model %s uses the name %s twice", n.Name, e.Name).Code = lineage.CodeDuplicateColumn
		}
		if e.Role != Measure {
			continue
		}
		if !e.Aggregation.Uncertain && !slices.Contains(aggregations, strings.ToLower(e.Aggregation.Text)) {
			l.refuse(n, "agg of "+e.Name, e.Aggregation.Place, "the agg of %s must be one of %s", e.Name, strings.Join(aggregations, ", "))
		}
		for _, name := range append([]Piece{e.Time}, e.Choosers...) {
			if name.Text != "" && !name.Uncertain && n.Semantic.Element(name.Text, false) == nil {
				l.refuse(n, name.Text, name.Place, "the semantic model %s has no dimension or entity %s", n.Name, name.Shown()).Code = lineage.CodeUnknownColumn
			}
		}
	}
}
