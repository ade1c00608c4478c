package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"headwater/lineage"
	"headwater/lineage/charset"
	"headwater/resolve/dialect"
	"headwater/template"
	"headwater/template/dbt"
	"headwater/template/yamlvalue"
)

const profilesFile = "profiles.yml"

// targetSynonyms are the names that adapters have for one field, the usual one first.
var targetSynonyms = [][]string{{"database", "dbname", "project", "catalog"}, {"schema", "dataset"}, {"name", "target_name"}}

// shownTargetFields name the adapter, a database or a schema, so reports may show them wherever they come from.
var shownTargetFields = slices.Concat([]string{"type"}, targetSynonyms[0], targetSynonyms[1])

// Output is one target of a profile.
type Output struct{ Name, Adapter string }

// target lays the fields that the command line gives over the profile's.
func (l *loader) target(profileName string) (*template.Dict, error) {
	given := l.options.Settings.Target
	l.profileName = profileName
	target, err := l.profileTarget(profileName)
	if err != nil {
		return nil, err
	}
	// The profile names the adapter more exactly than a dialect does.
	adapter := target.Get("type")
	target.Update(given)
	if sameDialect(asText(adapter), asText(given.Get("type"))) {
		target.Set("type", adapter)
	}
	for _, names := range targetSynonyms {
		value := first(given, names...)
		if value == nil {
			value = first(target, names...)
		}
		for _, name := range names {
			if value != nil {
				target.Set(name, value)
			}
		}
	}
	l.ShownTarget = dbt.Shown(target.Get("name"))
	return target, nil
}

func sameDialect(a, b string) bool {
	one, errOne := dialect.Lookup(a)
	other, errOther := dialect.Lookup(b)
	return errOne == nil && errOther == nil && one.Name == other.Name
}

// profileTarget reads the fields that templates may see, and renders no others.
func (l *loader) profileTarget(profileName string) (*template.Dict, error) {
	target := template.NewDict()
	name := cmp.Or(l.options.Target, l.dbtEnv("TARGET"))
	var chosen template.Value
	profiles, err := l.readProfiles(profileName)
	if err != nil {
		return nil, err
	}
	if profile := asDict(profiles.Get(profileName)); profile != nil {
		target.Set("profile_name", profileName)
		if _, set := profile.Lookup("target"); name == "" && !set {
			name = "default"
		}
		if name == "" {
			chosen = l.profileValue(profile, "target")
			name = asText(chosen)
		}
		outputs := asDict(profile.Get("outputs"))
		for key, output := range outputs.All() {
			l.Outputs = append(l.Outputs, Output{template.Str(key), asText(l.profileValue(asDict(output), "type"))})
		}
		output := asDict(outputs.Get(name))
		if output == nil && l.options.Target != "" {
			return nil, fmt.Errorf("the profile %s has no target %q; it has %s", profileName, name, strings.Join(asTexts(template.NewList(outputs.Keys()...)), ", "))
		}
		if l.readOutput(target, output); output != nil {
			// The profile itself spells the name.
			chosen = nil
		}
	}
	if name != "" {
		target.Set("name", template.HideLike(name, chosen))
	}
	return target, nil
}

func (l *loader) readOutput(target, output *template.Dict) {
	adapter := asText(l.profileValue(output, "type"))
	switch adapter {
	case "duckdb":
		target.Set("database", duckDatabase(asText(l.profileValue(output, "path"))))
		target.Set("schema", "main")
	case "databricks":
		if first(output, "catalog", "database", "session_properties") == nil {
			target.Set("database", "hive_metastore")
		}
	case "clickhouse":
		if output.Get("schema") == nil {
			target.Set("schema", "default")
		}
	}
	for _, field := range dbt.TargetFields {
		value := l.profileValue(output, field)
		if slices.Contains(shownTargetFields, field) {
			if dbt.PrintsBareNames(adapter) && isStandIn(output.Get(field), value) {
				continue
			}
			value = template.Reveal(value)
		}
		if value != nil {
			target.Set(field, value)
		}
	}
}

var needsQuotes = regexp.MustCompile(`[-<> ]`)

// isStandIn reports whether a variable that is not set has left a default such as not-set, which no run could use as a name.
func isStandIn(written, value template.Value) bool {
	// What the environment gives is private, and so no string.
	name, isDefault := value.(string)
	return isDefault && strings.Contains(asText(written), "env_var") && needsQuotes.MatchString(name)
}

// duckDatabase names DuckDB's database after its path.
func duckDatabase(location string) string {
	// A MotherDuck path carries its token after the question mark.
	location, _, _ = strings.Cut(location, "?")
	if location == "md:" || location == "motherduck:" {
		return "my_db"
	}
	file := path.Base(filepath.ToSlash(location[strings.LastIndex(location, ":")+1:]))
	return cmp.Or(strings.TrimSuffix(file, path.Ext(file)), "memory")
}

// profileValue renders a scalar of a profile. It is nil where that is not known.
func (l *loader) profileValue(dict *template.Dict, key string) template.Value {
	value := dict.Get(key)
	if snippet, ok := value.(string); ok {
		value, _ = l.evaluateEarly(snippet)
	}
	switch template.Reveal(value).(type) {
	case string, int64:
		return value
	}
	return nil
}

// readProfiles reads the profiles.yml that dbt would, if a profile is named. Its text goes nowhere else.
func (l *loader) readProfiles(profileName string) (*template.Dict, error) {
	folders := []string{l.options.ProfilesDir}
	if l.options.ProfilesDir == "" {
		home, _ := os.UserHomeDir()
		folders = []string{l.dbtEnv("PROFILES_DIR"), l.options.Root, filepath.Join(home, ".dbt")}
	} else if !l.options.Files.Exists(filepath.Join(l.options.ProfilesDir, profilesFile)) {
		return nil, fmt.Errorf("there is no %s in %s", profilesFile, l.options.ProfilesDir)
	}
	for _, folder := range folders {
		disk := filepath.Join(folder, profilesFile)
		if profileName == "" || folder == "" || !l.options.Files.Exists(disk) {
			continue
		}
		l.profile = disk
		profiles, err := l.parseProfiles(disk)
		if err != nil {
			l.report(warning(lineage.CodeConfig, lineage.Place{}, "", "%s was passed over: %v", profilesFile, err))
		}
		return profiles, nil
	}
	return nil, nil
}

func (l *loader) parseProfiles(disk string) (*template.Dict, error) {
	text, err := l.options.Files.Read(disk)
	if err != nil {
		return nil, errors.New("it cannot be read")
	}
	document, err := yamlvalue.Parse(text)
	if broken, ok := errors.AsType[*yamlvalue.Error](err); ok {
		if strings.HasSuffix(broken.Message, charset.Remedy) {
			return nil, fmt.Errorf("line %d is not UTF-8", broken.Line)
		}
		if broken.Message == yamlvalue.TabMessage || broken.Message == yamlvalue.NoBreakMessage {
			return nil, broken
		}
		// The parser's own message may quote a password.
		return nil, fmt.Errorf("line %d is not valid YAML", broken.Line)
	}
	return asDict(document.Value), nil
}

// dbtEnv reads one of dbt's settings from the environment, by its newer name or its older one.
func (l *loader) dbtEnv(name string) string {
	if l.options.Settings.LookupEnv == nil {
		return ""
	}
	newer, _ := l.options.Settings.LookupEnv("DBT_ENGINE_" + name)
	older, _ := l.options.Settings.LookupEnv("DBT_" + name)
	return cmp.Or(newer, older)
}
