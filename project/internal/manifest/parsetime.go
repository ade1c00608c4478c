package manifest

import (
	"headwater/lineage"
	"headwater/template"
	"headwater/template/dbt"
)

// checkCalls refuses a YAML string of the root project that calls what only SQL can.
func (l *loader) checkCalls(snippet string, in home, isDescription bool, place func() lineage.Place) {
	if l.absent.loose || in.name != l.Name || !template.HasTags(snippet) {
		return
	}
	if name := l.env.LackedInYAML(snippet, in.name, isDescription); name != "" {
		d := l.refuse(&Node{}, name, place(), "dbt does not offer %s to this YAML value", name)
		d.Code, d.Hint = lineage.CodeUnknownMacro, "use var, env_var or target, or move the call into the SQL"
	}
}

// checkParseTime reports what goes wrong as dbt reads a node's config before it knows any table. Early is the node's relation at that time.
func (l *loader) checkParseTime(n *Node, found dbt.ParseTime, early dbt.Name) {
	if found.Unguarded != nil {
		d := l.refuse(n, "run_query", n.Locate(*found.Unguarded), "this uses a query's result while dbt parses the project, when there is none")
		d.Code, d.Hint = lineage.CodeTemplate, "put it under {% if execute %}"
	}
	warn := func(subject string, place lineage.Place, message string) {
		d := l.refuse(n, subject, place, "%s", message)
		d.Severity, d.Cause = lineage.Warning, "a hook is given a table's name before dbt knows it"
		d.Hint = `write it inside the hook's quotes, as in "... {{ ` + subject + ` }} ..."`
	}
	for _, reference := range found.Spelt {
		warn(reference.String(), n.Locate(reference.Range), "in a call of config, "+reference.String()+" gives this model's own table, so the hook runs on that")
	}
	if found.SpellsThis && n.Relation != early {
		warn("this", n.Place, "in a call of config, this does not have the model's schema and alias yet, so the hook runs on another table")
	}
}
