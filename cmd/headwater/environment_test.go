package main

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// enterEnvironment moves to a folder with a project under new/ and its base under old/, and sets what they read.
func enterEnvironment(t *testing.T) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/environment.txtar")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string][]byte{}
	for _, file := range slices.Backward(archive.Files) {
		if strings.HasPrefix(file.Name, "old/") {
			texts[file.Name] = file.Data
		} else if texts["new/"+file.Name] = file.Data; texts["old/"+file.Name] == nil {
			texts["old/"+file.Name] = file.Data
		}
	}
	var files []txtar.File
	for name, data := range texts {
		files = append(files, txtar.File{Name: name, Data: data})
	}
	enter(t, files)
	for name, value := range map[string]string{
		"CIPHER": "Canary1-canary2", "API_TOKEN": "canary3", "TEAM": "canary4", "BLOB": `{"inner": {"canary5": ["canary6"]}}`, "PIN": "73914682",
		"STAGE": "dev", "ONE": "1", "FORM": "table", "MART": "marts", "RAW": "landing", "ALIAS": "kept",
	} {
		t.Setenv(name, value)
	}
}

var gzipped = regexp.MustCompile(`H4sI[A-Za-z0-9+/=]+`)

// inflated gives a text with the site's compressed data after it.
func inflated(t *testing.T, text string) string {
	t.Helper()
	for _, block := range gzipped.FindAllString(text, -1) {
		reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(block)))
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(reader)
		if err != nil {
			t.Fatal(err)
		}
		text += "\n" + string(data)
	}
	return text
}

// everyOutput runs each command in each format on new/, and gives all that it printed or wrote by its command line.
func everyOutput(t *testing.T, node, column string) map[string]string {
	t.Helper()
	lines := []string{"render " + node + " new", "docs new -o out", "docs new -f markdown -o out", "docs inherit new", "diff --base old new -f select"}
	for _, format := range formatNames() {
		lines = append(lines, "new --view column --show all -f "+format)
	}
	for _, format := range []string{"text", "json", "markdown", "github", "gitlab", "sarif"} {
		lines = append(lines, "check new --enable undocumented-column,unread-column -f "+format, "diff --base old new -f "+format)
	}
	for _, format := range []string{"tree", "json", "mermaid", "dot"} {
		lines = append(lines, "trace "+node+"."+column+" new -f "+format)
	}
	outputs := map[string]string{}
	for _, line := range lines {
		got := headwater(t, strings.Fields(line)...)
		if got.status == exitCannotRun {
			t.Errorf("%s: %s", line, got.stderr)
		}
		text := got.stdout + got.stderr
		// Most commands write nothing.
		_ = fs.WalkDir(os.DirFS("."), "out", func(path string, _ fs.DirEntry, _ error) error {
			data, _ := os.ReadFile(path)
			text += path + "\n" + string(data)
			return nil
		})
		if err := os.RemoveAll("out"); err != nil {
			t.Fatal(err)
		}
		outputs[line] = inflated(t, text)
	}
	agent := startAgent(t, "new")
	for tool, requests := range map[string][]object{
		"search":   {{}, {"query": "e"}},
		"describe": {{"name": node}, {"name": node + "." + column}},
		"trace":    {{"name": node}, {"name": node + "." + column}},
		"impact":   {{"name": node}, {"name": node + "." + column}},
		"render":   {{"name": node}},
		"check":    {{"all": true}},
		"diff":     {{"base": "old", "all": true}},
	} {
		for _, request := range requests {
			outputs["mcp "+tool] += agent.ask(tool, request)
		}
	}
	for _, n := range agent.nodes() {
		outputs["mcp describe"] += agent.ask("describe", object{"name": n})
	}
	return outputs
}

func TestNoOutputHoldsAValueFromTheEnvironment(t *testing.T) {
	enterEnvironment(t)
	// The last is the start of the cipher's MD5.
	leak := regexp.MustCompile(`(?i).{0,60}(canary|73914682|9ef2fdce).{0,20}`)
	outputs := everyOutput(t, "opened", "keyed")
	for line, text := range outputs {
		if found := leak.FindAllString(text, 3); found != nil {
			t.Errorf("%s prints %q", line, found)
		}
	}
	for line, wanted := range map[string][]string{
		"render opened new": {
			"-- ${CIPHER} ${API_TOKEN}", "hmac(label, '${CIPHER}/${CIPHER}')", "weight * ${PIN} as", "grain as ${ALIAS}",
			"1 + ${ONE} as development", "from dw.landing.sacks", "'${STAGE}' <> 'dev'",
		},
		"new --view column --show all -f json": {`"decrypt(label, '${CIPHER}')"`, `"kept"`, "dw.marts.opened", "a.csv?sig=${CIPHER}"},
		"check new --enable undocumented-column,unread-column -f json": {
			"cannot log in with ${CIPHER} or ${API_TOKEN}", "ref('${TEAM}') names nothing", "the variable ${TEAM} has no value",
		},
		"diff --base old new -f text": {"call lock('${CIPHER}', '${API_TOKEN}', 2)", "${CIPHER} (computed otherwise)"},
		"mcp render":                  {"weight * ${PIN} as"},
		"mcp describe":                {"Locked by ${CIPHER} and ${API_TOKEN}"},
		"mcp check":                   {"cannot log in with ${CIPHER} or ${API_TOKEN}"},
		"mcp diff":                    {"call lock('${CIPHER}', '${API_TOKEN}', 2)"},
		"docs new -o out": {
			"Locked by ${CIPHER} and ${API_TOKEN}", "run ${API_TOKEN}", "weight * ${PIN}", "pipe ${CIPHER}", "warn after ${PIN} hours",
			"${TEAM}@example.org", "${TEAM}@example.com", "Off for ${TEAM}", "where label <> '${CIPHER}') dbt_subquery", `"on":"a.label = b.label || '${CIPHER}'"`,
			`'fine ${CIPHER}'\n)`, `{\"CIPHER\":\"${CIPHER}\"}`,
		},
		"docs new -f markdown -o out": {"weight * ${PIN}", "'Ghent ${CIPHER}'"},
	} {
		for _, want := range wanted {
			if !strings.Contains(outputs[line], want) {
				t.Errorf("%s lacks %q:\n%.500s", line, want, outputs[line])
			}
		}
	}
}

func TestWhatRestsOnTheEnvironmentStaysExact(t *testing.T) {
	enterEnvironment(t)
	for _, selector := range []string{"tag:canary4,opened", "config.materialized:table,opened", "config.meta.vault:CANARY1-CANARY2,opened"} {
		result := &judged{outcome: headwater(t, "new", "-f", "json", "--select", selector)}
		for _, want := range []string{"opened.kept <- raw.sacks.grain", "opened.keyed <- raw.sacks.label", "closed opened", "omits partial"} {
			if err := result.judge(want); err != nil {
				t.Errorf("%s: want %s; %v", selector, want, err)
			}
		}
	}
}

func TestEveryCommandFollowsNotSecret(t *testing.T) {
	t.Setenv("PARTITION_KEY", "day")
	const model = "select {{ env_var('PARTITION_KEY') }} as part from (select 1 as day, 2 as hour)"
	enterText(t, "-- new/dbt_project.yml --\nname: mill\n-- new/models/m.sql --\n"+model+"\n-- old/dbt_project.yml --\nname: mill\n-- old/models/m.sql --\n"+model)
	if got := headwater(t, "check", "new"); !strings.Contains(got.stdout, "PARTITION_KEY is named like a secret") || !strings.Contains(got.stdout, "not-secret") {
		t.Errorf("got %+v", got)
	}
	if err := os.WriteFile("new/headwater.yml", []byte("not-secret: [partition_key]\nrules: {fan-out: error}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, text := range everyOutput(t, "m", "part") {
		if strings.Contains(text, "named like a secret") {
			t.Errorf("%s: %s", line, text)
		}
	}
	// The base has no such file, and follows today's.
	if got := headwater(t, "diff", "--base", "old", "new", "--fail-on", "change"); got.status != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestWithNoDialectAQuotedValueMayBeAString(t *testing.T) {
	t.Setenv("CIPHER", "canary")
	t.Setenv("COLUMN", "label")
	enterText(t, `-- q.sql --
create table t (label text);
create view v as select "{{ env_var('COLUMN') }}" as a from t;
create view w as select decrypt(a, "{{ env_var('CIPHER') }}") as b from u;`)
	result := &judged{outcome: headwater(t, "q.sql", "--template", "jinja", "-f", "json")}
	for _, want := range []string{"v.a <- t.label", "w.b <- u.a", "omits canary"} {
		if err := result.judge(want); err != nil {
			t.Errorf("want %s; %v", want, err)
		}
	}
	if site := inflated(t, headwater(t, "q.sql", "--template", "jinja", "-f", "html").stdout); strings.Contains(site, "canary") || !strings.Contains(site, "${CIPHER}") {
		t.Error("the site of a script must name the variable, and not hold its value")
	}
}

func TestAQuerysUnaliasedColumnGivesNoValueAway(t *testing.T) {
	t.Setenv("REGION", "canary")
	enterText(t, `-- dbt_project.yml --
name: p
-- models/a.sql --
{% set sql = "select upper('" ~ env_var('REGION') ~ "')" %}
select $${{ run_query(sql).column_names[0] if execute }}$$ as a
{% for c in adapter.get_column_schema_from_query(sql) %}, $${{ c.name }}$$ as b{% endfor %}`)
	if got := headwater(t, "render", "a", "-d", "duckdb"); !strings.Contains(got.stdout, " as a") || strings.Contains(got.stdout+got.stderr, "canary") {
		t.Errorf("got %+v", got)
	}
}
