package resolve_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"headwater/resolve"
	"headwater/resolve/catalog"
	"headwater/resolve/syntax"
)

// alternatives matches «what the first text has|what the second has».
var alternatives = regexp.MustCompile(`«([^|»]*)\|([^»]*)»`)

// bindsAsVariant reports whether the second text was bound as a variant of the first, and checks that it then gives what a whole binding does.
func bindsAsVariant(t *testing.T, dialectName string, tables func(resolve.Options) schema, both string) bool {
	t.Helper()
	o := options(t, dialectName)
	o.Digests = false
	known, others := tables(o), catalog.New(o, nil)
	find := func(name syntax.TableName) resolve.Match {
		if table := known[name[0].Text]; table != nil {
			return resolve.Match{Table: table}
		}
		return others.Match(name)
	}
	first, second := text("m.sql", alternatives.ReplaceAllString(both, "$1")), text("m.sql", alternatives.ReplaceAllString(both, "$2"))
	var variant *resolve.Result
	full := resolve.QueryThen(&o, "m", first, find, func(_ *resolve.Result, bind resolve.Variant) { variant = bind(second, find) })
	if alone := resolve.Query(&o, "m", first, find); whole(t, full) != whole(t, alone) {
		t.Errorf("%s\nthe variant has changed the first result", both)
	}
	if variant == nil {
		return false
	}
	apart := resolve.Query(&o, "m", second, find)
	spelt := func(r *resolve.Result) string {
		merged := full.Absorb(r)
		return fmt.Sprintf("%s\n%+v\n%v %v", whole(t, merged), merged.Reads, r.Status, r.Diagnostics)
	}
	if got, want := spelt(variant), spelt(apart); got != want {
		t.Errorf("%s\nas a variant: %s\nbound whole: %s", both, got, want)
	}
	return true
}

func TestChangedConditionsAreBoundAlone(t *testing.T) {
	for _, both := range []string{
		"select k from t0 «|where a > 1»",
		"select k from t0 «where a > 1|» group by k",
		"select k from t0 where «a > 1|b > 2» order by k",
		"select k from t0 where a > 1 «|and b > (select max(x) from own)»",
		"select k from other «|where seen > 1» union all select k from t1 where true «|and k < 9»",
		"with c as (select distinct * from other) select k from c «|where seen > 1»",
		"with c as (select k, a + b as n from t0) select k from c «|where n > 1»",
		"with c as (select k from t1), d as (select k from t0 «|where a in (select k from c)») select * from d",
		"select t0.k from t0 left join other o on o.k = t0.k «|and o.seen > 1» join t1 on t1.k = t0.k «|where t0.a > 1»",
		"select count(*) as n from (select k from t0 «|where exists (select 1 from t1 where t1.k = t0.a)»)",
		"select k from t0 where k in (select k from t1 «|where k > 1»)",
	} {
		for _, dialectName := range []string{"trino", "postgres", "bigquery"} {
			if !bindsAsVariant(t, dialectName, baseSchema, both) {
				t.Errorf("%s: %s was not bound as a variant", dialectName, both)
			}
		}
	}
}

func TestOtherChangesAreBoundWhole(t *testing.T) {
	for _, both := range []string{
		"select «k|a» from t0",
		"select k from «t0|t1» where k > 1",
		"select k from t0 «|where nowhere > 1»",
		"select k from t0 «|where sum(a) > 1»",
		"select k from t0 «|where a >»",
		"select k from t0 «|where a > 1 limit 1»",
		"select k from t0 «where a > 1|» final",
		"select k from t0 «|where __hw_unknown_0__»",
		"select (select max(k) from t1 «|where k = t0.a») as n from t0",
		"select exists (select 1 from c) as any_ from (select 1) «|where true»",
		"with d as (select k from t0 «|where a in (select k from c)»), c as (select 1 as k) select * from d",
		"select o.k from other o join more m on m.k = o.k «|where seen > 1»",
		"select 1 as n from t0 join t1 using (k) join other o on o.x = 1 «|and k > 1»",
		"select a + 1 as seen from other «|where other.seen > 1» group by seen",
	} {
		if bindsAsVariant(t, "postgres", baseSchema, both) {
			t.Errorf("%s was bound as a variant", both)
		}
	}
}

func TestRandomVariantsAgreeWithWholeBinding(t *testing.T) {
	gap := regexp.MustCompile(`(?i) where | on |\)|$`)
	qualified := regexp.MustCompile(`\b[a-z]\w*\.[a-z]\w*`)
	bound := 0
	for seed := range uint64(600) {
		random, sql := rand.New(rand.NewPCG(seed, 0)), chain(seed, 1)[0].sql
		names := append(qualified.FindAllString(sql, -1), "k", "a", "seen")
		both := gap.ReplaceAllStringFunc(strings.ReplaceAll(sql, "|", "+"), func(at string) string {
			condition := names[random.IntN(len(names))] + " is null"
			switch {
			case random.IntN(4) > 0:
				return at
			case len(at) > 1:
				return at + "«|" + condition + " and »"
			}
			return "«| where " + condition + "»" + at
		})
		for _, tables := range []func(resolve.Options) schema{baseSchema, func(resolve.Options) schema { return nil }} {
			for _, dialectName := range []string{"duckdb", "trino", "redshift"} {
				if strings.Contains(both, "«") && bindsAsVariant(t, dialectName, tables, both) {
					bound++
				}
			}
		}
	}
	if bound < 50 {
		t.Errorf("only %d texts were bound as variants", bound)
	}
}
