package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/suggest"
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
	_, uncertain := value.(dbt.Uncertain)
	return asText(value), value != nil && !uncertain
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

func (l *loader) checkSeed(n *Node) {
	for _, hook := range n.Hooks() {
		if references := l.env.References(hook.Text(), &n.Node, l); len(references) > 0 {
			l.refuse(n, hook.Key, n.PieceOf(hook.Key, hook.SQL).Place, "a seed can depend on nothing, and its %s calls %s", hook.Key, references[0])
		}
	}
	if n.Seed != nil && n.Materialized() == "seed" {
		l.checkRows(n)
	}
}

var (
	numberType = regexp.MustCompile(`(?i)^\s*(?:(?:big|small)?int(?:eger|64)?|numeric|decimal|number|float(?:64)?|double(?: precision)?)\s*(?:\(|$)`)
	// strictLoaders are the adapters whose warehouses refuse a word in a column of numbers.
	strictLoaders = setOf("postgres", "redshift", "duckdb", "snowflake", "bigquery")
)

func (l *loader) checkRows(n *Node) {
	var numeric []int
	for i, name := range n.Seed.Header {
		if strictLoaders[l.Adapter] && numberType.MatchString(n.Setting("column_types", name)) && !l.env.Overrides("load_csv_rows") {
			numeric = append(numeric, i)
		}
	}
	fault := n.Seed.file.FirstFault(numeric)
	if fault == nil {
		return
	}
	if place := (lineage.Place{Path: n.Place.Path, Line: fault.Line}); fault.Column < 0 {
		l.refuse(n, "row", place, "this row has more values than the header has names").Hint = "put quotes around a value that holds the delimiter"
	} else {
		name := n.Seed.Header[fault.Column]
		l.refuse(n, name, place, "column_types makes %s a number, and this row's value is none", name).Code = lineage.CodeTypeMismatch
	}
}

// checkVerdict looks at the settings that say when a test fails, and what it keeps.
func (l *loader) checkVerdict(n *Node) {
	if kept, _ := n.known("store_failures_as"); kept != "" {
		l.requireOneOf(n, "store_failures_as", "ephemeral", "table", "view")
	}
	for _, key := range [...]string{"warn_if", "error_if"} {
		if condition, ok := n.Config.Get(key).(string); ok && condition != "" && strings.Trim(condition, "0123456789 ") == "" {
			l.refuseSetting(n, key, "%s must be a comparison, such as \">%s\"", key, condition)
		}
	}
	if severity, ok := n.known("severity"); ok && severity != "" && !strings.EqualFold(severity, "warn") && !strings.EqualFold(severity, "error") {
		l.refuseSetting(n, "severity", "severity is %q, and must be warn or error", dbt.Shown(n.Config.Get("severity")))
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

// ownArguments gives the arguments of dbt's own tests. All but quote must be given.
var ownArguments = map[string][]string{
	"unique": {"column_name"}, "not_null": {"column_name"},
	"accepted_values": {"column_name", "values", "quote"}, "relationships": {"column_name", "to", "field"},
}

// checkGenericTest looks at a test's name and its arguments.
func (l *loader) checkGenericTest(t *genericTest, n *Node) {
	l.checkVerdict(n)
	l.checkSettings(n)
	if l.env.LacksTest(t.name, n.Package) {
		d := l.refuse(n, t.name, t.place, "the test %s is not defined", t.name)
		d.Code, d.Node, d.Hint = lineage.CodeUnknownMacro, t.target.ID, "define it with {% test %}, or install its package"
		if near := suggest.Nearest(t.name, l.env.TestNames(), 1); near != nil {
			d.Hint = "did you mean " + near[0] + "?"
		}
	}
	for key := range asDict(t.written.Get("config")).All() {
		if name := template.Str(key); testSettings[name] && template.Truth(t.written.Get(name)) {
			l.refuse(n, name, t.placeOf(name), "%s is set both here and under config", name).Hint = "keep the one under config"
		}
	}
	if t.isBlank {
		l.refuse(n, t.name, t.place, "the test %s has a colon, and no mapping after it", t.name).Hint = "remove the colon, or indent the arguments further"
	}
	if t.arguments.Get("model") != nil {
		l.refuse(n, "model", t.placeOf("model"), "a test is given its model by dbt, and takes no argument of that name")
	}
	wanted := ownArguments[t.name]
	if wanted == nil || l.env.DefinesTest(t.name, n.Package) {
		return
	}
	for key := range t.arguments.All() {
		if name := template.Str(key); name != "model" && !slices.Contains(wanted, name) {
			l.refuse(n, name, t.placeOf(name), "the test %s takes no argument %s", t.name, name)
		}
	}
	for _, name := range wanted {
		if name != "quote" && t.arguments.Get(name) == nil {
			l.refuse(n, name, t.place, "the test %s needs the argument %s", t.name, name)
		}
	}
}
