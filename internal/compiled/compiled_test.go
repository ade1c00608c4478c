package compiled_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"headwater/internal/compiled"
	"headwater/internal/docs/docstest"
	"headwater/lineage"
)

const chain = `
-- headwater.yml --
dialect: duckdb
-- models/base.sql --
{{ config(materialized='ephemeral', alias='first') }}
select 1 as id, 'one


two' as note -- it's the end
-- models/left.sql --
{{ config(materialized='ephemeral') }}
with inner_one as (select * from {{ ref('base') }}) select id, note from inner_one
-- models/right.sql --
{{ config(materialized='ephemeral') }}
select id, 5 as price from {{ ref('base') }}
-- models/bare.sql --
-- with a comment first
{% if true %}


{% endif %}
select l.id, length(note) as size,


    price + {{ env_var('TAX') }} * 0 as taxed,
    price * 2 as doubled
from {{ ref('right') }} r join {{ ref('left') }} l using (id)
-- models/with_cte.sql --
/* it's */ WITH own as (select id + 1 as next from {{ ref('base') }})


select next from own
-- models/climbing.sql --
with recursive up as (select id from {{ ref('base') }} union all select id + 1 from up where id < 3)
select sum(id) as total from up
-- models/quoted.sql --
select length($$a


b$$) as dollars, length("c


d") as named from (select 'xy' as "c


d")
-- models/schema.yml --
models:
  - name: right
    columns:
      - name: price
        data_tests:
          - accepted_values: {name: cheap, arguments: {values: [1], quote: false}}
          - accepted_values: {name: cheap_later, arguments: {values: [1], quote: false}, config: {where: id > 1}}
`

func named(t *testing.T, g *lineage.Graph, name string) *lineage.Node {
	t.Helper()
	for _, n := range g.Nodes {
		if n.Name == name {
			return n
		}
	}
	t.Fatalf("there is no %s: %v", name, g.Diagnostics)
	return nil
}

func TestItRunsInDuckDB(t *testing.T) {
	if _, err := exec.LookPath("duckdb"); err != nil && os.Getenv("CI") == "" {
		t.Skip("duckdb is not on the PATH")
	}
	t.Setenv("TAX", "1234567890")
	g := docstest.Scan(t, docstest.Write(t, chain))
	for name, want := range map[string]string{
		"bare": "1,9,5,10", "with_cte": "2", "climbing": "6", "quoted": "5,2", "cheap": "5,1", "cheap_later": "",
	} {
		sql := strings.ReplaceAll(compiled.In(g).Of(named(t, g, name)).Text, "${TAX}", "3")
		got, err := exec.CommandContext(t.Context(), "duckdb", "-csv", "-noheader", ":memory:", "-c", "\n"+sql).CombinedOutput()
		if err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%s gives %q, %v; want %q from\n%s", name, got, err, want, sql)
		}
	}
}

func TestCTEsComeInDbtsOrderAndBlankLinesGo(t *testing.T) {
	t.Setenv("TAX", "1")
	g := docstest.Scan(t, docstest.Write(t, chain))
	const want = `-- with a comment first

with __dbt__cte__first as (
select 1 as id, 'one


two' as note -- it's the end
),

__dbt__cte__right as (
select id, 5 as price from __dbt__cte__first
),

__dbt__cte__left as (
with inner_one as (select * from __dbt__cte__first) select id, note from inner_one
)

select l.id, length(note) as size,

    price + ${TAX} * 0 as taxed,
    price * 2 as doubled
from __dbt__cte__right r join __dbt__cte__left l using (id)`
	if got := compiled.In(g).Of(named(t, g, "bare")).Text; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestEachDefinitionIsOnItsLine(t *testing.T) {
	t.Setenv("TAX", "1234567890")
	g := docstest.Scan(t, docstest.Write(t, chain))
	for _, name := range []string{"bare", "with_cte", "climbing", "right"} {
		n := named(t, g, name)
		sql := compiled.In(g).Of(n)
		for _, c := range n.Columns {
			d := c.Definitions[0]
			if line := sql.LineOf(d); line == 0 || !strings.Contains(strings.Split(sql.Text, "\n")[line-1], d.SQL) || !strings.HasPrefix(n.SQL[d.Offset:], d.SQL) {
				t.Errorf("%s.%s: %q is not on line %d of\n%s", name, c.Name, d.SQL, line, sql.Text)
			}
		}
	}
}

func TestWhatCannotBeKnownIsLeftOrNamed(t *testing.T) {
	const doubtful = "select 'it\\'s\n\n\nhere' as x"
	g := docstest.Scan(t, docstest.Write(t, "-- models/escaped.sql --\n"+doubtful+`
-- models/broken.sql --
{{ config(materialized='ephemeral') }}{{ exceptions.raise_compiler_error('no') if execute }}
-- models/child.sql --
select 1 as x from {{ ref('broken') }}`))
	if got := compiled.In(g).Of(named(t, g, "escaped")).Text; got != doubtful {
		t.Errorf("got %q", got)
	}
	if got := compiled.In(g).Of(named(t, g, "child")); len(got.Lacking) != 1 || got.Lacking[0] != "broken" {
		t.Errorf("got %+v", got)
	}
}
