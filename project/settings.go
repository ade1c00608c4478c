package project

import (
	"fmt"
	"os"
	"strings"

	"headwater/resolve/dialect"
	"headwater/template"
	"headwater/template/dbt"
	"headwater/template/yamlvalue"
)

// adapterNames gives dbt's names for the dialects that it calls otherwise.
var adapterNames = map[string]string{
	dialect.Generic: "", "mssql": "sqlserver", "tsql": "sqlserver", "postgresql": "postgres", "motherduck": "duckdb",
	"presto": "trino", "starburst": "trino",
}

// templateSettings gathers what the options tell templates.
func templateSettings(options Options) (dbt.Settings, error) {
	settings := dbt.Settings{Target: template.NewDict(), Vars: template.NewDict(), Names: template.NewDict(), LookupEnv: os.LookupEnv}
	adapter := strings.ToLower(options.Dialect)
	if renamed, ok := adapterNames[adapter]; ok {
		adapter = renamed
	}
	if adapter != "" {
		settings.Target.Set("type", adapter)
	}
	if options.Target != "" {
		settings.Target.Set("name", options.Target)
	}
	document, err := yamlvalue.Parse(options.Vars)
	if err != nil {
		return settings, fmt.Errorf("--vars is not valid YAML: %w", err)
	}
	vars, isMapping := document.Value.(*template.Dict)
	if !isMapping && document.Value != nil {
		return settings, fmt.Errorf("--vars must be a mapping, such as '{key: value}', not %q", options.Vars)
	}
	if options.Config != nil {
		settings.NotSecret = options.Config.NotSecret
		settings.Vars.Update(options.Config.Vars())
	}
	settings.Vars.Update(vars)
	for _, pair := range options.TemplateVars {
		if err := addTemplateVar(settings, pair); err != nil {
			return settings, err
		}
	}
	return settings, nil
}

func addTemplateVar(settings dbt.Settings, pair string) error {
	key, text, ok := strings.Cut(pair, "=")
	if !ok || key == "" {
		return fmt.Errorf("--template-var takes KEY=VALUE, not %q", pair)
	}
	value, err := dbt.FromJSON(text)
	if err != nil {
		value = text
	}
	path := strings.Split(key, ".")
	if fields, isMapping := value.(*template.Dict); key == "target" && isMapping {
		settings.Target.Update(fields)
	} else if len(path) > 1 && path[0] == "target" {
		setField(settings.Target, path[1:], value)
	} else {
		setField(settings.Names, path, value)
		setField(settings.Vars, path, value)
		settings.Vars.Set(key, value)
	}
	return nil
}

func setField(dict *template.Dict, path []string, value template.Value) {
	for _, key := range path[:len(path)-1] {
		inner, _ := dict.Get(key).(*template.Dict)
		inner = inner.Copy()
		dict.Set(key, inner)
		dict = inner
	}
	dict.Set(path[len(path)-1], value)
}
