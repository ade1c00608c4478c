package resolve_test

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"headwater/lineage"
)

// TestNames reads scripts that are marked as mark does it, and checks that their marks are right.
func TestNames(t *testing.T) {
	const path = "testdata/names/marked.txtar"
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, file := range archive.Files {
		o := options(t, strings.Fields(file.Name)[0])
		o.Names = true
		sql := marks.ReplaceAllString(string(file.Data), "")
		graph := scan(o, sql)
		if got := mark(sql, graph.NamesIn("a.sql")); *update {
			archive.Files[i].Data = []byte(got)
		} else if got != string(file.Data) || lineage.HasErrors(graph.Diagnostics) {
			t.Errorf("%s: got\n%s\nwant\n%s\ndiagnostics: %v", file.Name, got, file.Data, graph.Diagnostics)
		}
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

var marks = regexp.MustCompile(`«[^»]*»`)

// mark writes after each name what it defines, as «=1», and what it stands for, as «1» or «t.c».
func mark(sql string, names *lineage.Names) string {
	numbers := map[lineage.Symbol]int{}
	for _, d := range names.Definitions {
		if d.Symbol.Node == "" {
			numbers[d.Symbol] = len(numbers) + 1
		}
	}
	spell := func(r lineage.Referents) string {
		var parts []string
		for _, s := range r.Symbols {
			parts = append(parts, cmp.Or(strings.Trim(strings.TrimPrefix(s.Node, "table.")+"."+s.Name, "."), "?"))
			if s.Node == "" {
				parts[len(parts)-1] = fmt.Sprint(numbers[s])
			}
		}
		return strings.Join(parts, map[bool]string{false: "&", true: "|"}[r.Guess]) + map[bool]string{true: "?"}[r.Guess]
	}
	after := map[int]string{}
	for _, use := range names.Uses {
		after[use.Place.EndColumn-1] += "«" + spell(use.Referents) + "»"
	}
	for _, star := range names.Stars {
		var columns []string
		for _, c := range star.Columns {
			columns = append(columns, c.Name+":"+spell(c.Referents))
		}
		after[star.Place.EndColumn-1] += "«*" + strings.Join(columns, " ") + map[bool]string{true: "…"}[star.Open] + "»"
	}
	for _, d := range names.Definitions {
		sign := map[lineage.Naming]string{lineage.Written: "=", lineage.Inherited: "~", lineage.Generated: d.Symbol.Name + "="}[d.Naming]
		after[d.Place.EndColumn-1] += "«" + sign + spell(lineage.Referents{Symbols: []lineage.Symbol{d.Symbol}}) + "»"
	}
	var out strings.Builder
	for i := range len(sql) {
		out.WriteString(after[i] + sql[i:i+1])
	}
	return out.String()
}

func TestDefinitionsSayWhatTheyAre(t *testing.T) {
	const sql = "with c as (select k, cast(a + b as int) as total from t0) select total, t1.* from c, t1"
	o := options(t, "duckdb")
	o.Names = true
	names := baseSchema(o).query(o, "m", sql).Names
	written := func(p lineage.Place) string { return sql[p.Column-1 : p.EndColumn-1] }
	cte, total := names.Definitions[0], names.Definitions[2]
	if cte.Symbol.Kind != lineage.CTESymbol || !strings.Contains(written(cte.Body), "total from t0") || !slices.Equal(cte.Columns, []string{"k", "total"}) || cte.Open {
		t.Errorf("the CTE is %+v", cte)
	}
	if written(total.Body) != "cast(a + b as int)" || total.DataType == "" || spell(total.Inputs) != "t0.a transformation, t0.b transformation" {
		t.Errorf("the column is %+v", total)
	}
	if star := names.Stars[0]; written(star.Place) != "t1.*" || star.Columns[0].Table != "t1" {
		t.Errorf("the star is %+v", star)
	}
	for _, out := range names.Outputs {
		if s := out.Symbols[0]; out.Node != "m" || s.Name != out.Column || (s.Node == "t1") == (out.Column == "total") {
			t.Errorf("the output is %+v", out)
		}
	}
	if o.Names = false; baseSchema(o).query(o, "m", sql).Names != nil {
		t.Error("names were recorded unasked")
	}
}

const renamedSuffix = "zz9"

// TestRenamingKeepsLineage renames each thing that a sample defines, at all the places
// that are recorded for it. A place that is missed or wrong shows in the lineage.
func TestRenamingKeepsLineage(t *testing.T) {
	// These pick columns by how they are spelt, or make names of other names.
	bySpelling := regexp.MustCompile(`(?i)\b(natural|columns|by name|ilike|corresponding|switch|exchange|drop constraint)\b|set \*|"(?-i:[A-Z]+)"`)
	// These pair fields, or the columns of two tables, by names that no one place holds. internal/refactor/testdata/paired-* has what rename does with them.
	byLikeNames := regexp.MustCompile(`(?is)(\{'|struct\().*\b(union|create)\b|\[\{'|_\*|\b(gap_fill|dictionary|attach partition|external table|trigger|record)\b`)
	numbered := regexp.MustCompile(`_1 <-`)
	suffix := regexp.MustCompile("(?i)" + renamedSuffix)
	renamed := 0
	for _, sample := range scriptSamples(t) {
		o, sql := options(t, sample[0]), sample[1]
		plain := scan(o, sql)
		o.Names = true
		graph := scan(o, sql)
		want := describe(graph)
		if want != describe(plain) {
			t.Fatalf("%s\nrecording names changes the lineage", sql)
		}
		names := graph.NamesIn("a.sql")
		if len(graph.Diagnostics) > 0 || bySpelling.MatchString(sql) || byLikeNames.MatchString(sql) || numbered.MatchString(want) || names == nil {
			continue
		}
		for _, d := range names.Definitions {
			if d.Naming != lineage.Written || d.Symbol.Kind == lineage.TableSymbol || d.Symbol.Kind == lineage.VariableSymbol {
				continue
			}
			edited := rename(sql, names, d.Symbol)
			renamed++
			after := scan(o, edited)
			// Over an open table, another name may be surer or less sure.
			if len(after.Diagnostics) > 0 && after.Diagnostics[0].Code == lineage.CodeOpenRelation {
				continue
			}
			if got := suffix.ReplaceAllString(describe(after), ""); !sameLines(got, want) {
				t.Errorf("%s: renaming %s gives\n%s\n%s\nwant\n%s", sample[0], d.Symbol.Name, edited, got, want)
				break
			}
		}
	}
	if renamed < 1000 {
		t.Errorf("only %d names were tried", renamed)
	}
}

// sameLines takes no account of the order within a line, which follows the names.
func sameLines(a, b string) bool {
	return slices.EqualFunc(strings.Split(a, "\n"), strings.Split(b, "\n"), func(x, y string) bool {
		words := func(line string) []string {
			return slices.Sorted(strings.FieldsSeq(strings.ReplaceAll(line, ",", " ")))
		}
		return slices.Equal(words(x), words(y))
	})
}

// rename adds a suffix to the name of a symbol, and of all that must share its name.
func rename(sql string, names *lineage.Names, symbol lineage.Symbol) string {
	// A symbol must be renamed with each that one place, or one output, ties it to.
	ties := map[any][]any{}
	tie := func(a any, symbols ...lineage.Symbol) {
		for _, s := range symbols {
			ties[a], ties[s] = append(ties[a], s), append(ties[s], a)
		}
	}
	for _, use := range names.Uses {
		tie(use.Place, use.Symbols...)
	}
	for _, d := range names.Definitions {
		if d.Naming != lineage.Generated {
			tie(d.Place, d.Symbol)
		}
	}
	for _, out := range names.Outputs {
		tie(lineage.Symbol{Kind: lineage.ColumnSymbol, Node: out.Node, Name: out.Column}, out.Symbols...)
	}
	var ends []int
	for _, found := range lineage.Walk([]any{symbol}, lineage.Unlimited, func(from any, reach func(any)) {
		for _, next := range ties[from] {
			reach(next)
		}
	}) {
		if place, ok := found.(lineage.Place); ok {
			ends = append(ends, len(strings.TrimRight(sql[:place.EndColumn-1], "\"`]'")))
		}
	}
	slices.Sort(ends)
	for _, end := range slices.Backward(ends) {
		sql = sql[:end] + renamedSuffix + sql[end:]
	}
	return sql
}

func TestEveryDiagnosticHasARange(t *testing.T) {
	for _, sample := range scriptSamples(t) {
		sql := sample[1]
		for _, d := range scan(options(t, sample[0]), sql).Diagnostics {
			if atEnd := strings.Contains(d.Message, "found the end of"); d.EndColumn > len(sql)+1 || d.EndColumn <= d.Column && !atEnd {
				t.Errorf("%s\n%q runs from %d to %d", sql, d.Message, d.Column, d.EndColumn)
			}
		}
	}
}
