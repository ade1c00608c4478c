package inherit_test

import (
	"fmt"
	"testing"

	"headwater/internal/docs/docstest"
	"headwater/internal/docs/inherit"
)

const ancestors = `
-- models/sources.yml --
sources:
  - name: raw
    tables:
      - name: a
        columns:
          - {name: ID, description: The id.}
          - {name: email, description: The address.}
          - {name: payload, description: The payload.}
          - {name: bare}
      - name: b
        columns:
          - {name: id, description: "The id.\n"}
          - {name: email, description: Another address.}
-- models/middle.sql --
select id as middle_id, email from {{ source('raw', 'a') }}
-- models/out.sql --
{% set a, b = source('raw', 'a'), source('raw', 'b') %}
`

func TestWhatAColumnInherits(t *testing.T) {
	const fromA = "The id. (source.shop.raw.a.ID)"
	for _, c := range []struct{ name, sql, entry, description string }{
		{"renamed", "select id as x from {{ a }}", "", fromA},
		{"through a model and a CTE", "with q as (select * from {{ ref('middle') }}) select middle_id as x from q", "", fromA},
		{"grouped by", "select id as x from {{ a }} group by 1", "", fromA},
		{"cast", "select cast(id as text) as x from {{ a }}", "", ""},
		{"aggregated", "select max(email) as x from {{ a }}", "", ""},
		{"only tested", "select case when email is null then 1 end as x from {{ a }}", "", ""},
		{"a field", "select t.payload.kind as x from {{ a }} t", "", ""},
		{"a union that agrees", "select id as x from {{ a }} union all select id from {{ b }}", "", fromA},
		{"a union that disagrees", "select email as x from {{ a }} union all select email from {{ b }}", "", ""},
		{"a union with an undescribed column", "select id as x from {{ a }} union all select bare from {{ a }}", "", ""},
		{"a union with a literal", "select id as x from {{ a }} union all select -1", "", ""},
		{"a union with a call, in a CTE", "with u as (select id from {{ a }} union all select uuid()) select id as x from u", "", ""},
		{"a union with values", "select id as x from {{ a }} union all values (1)", "", ""},
		{"incremental", "{{ config(materialized='incremental') }} select id as x from {{ a }} {% if is_incremental() %} union all select x from {{ this }} {% endif %}", "", fromA},
		{"a partial model", "select id as x, {{ absent.macro() }} as y from {{ a }}", "", ""},
		{"its own words", "select email as x from {{ a }}", "{name: X, description: Mine.}", "Mine. (model.shop.out.x)"},
		{"an empty description", "select id as x from {{ a }}", `{name: '"x"', description: " "}`, fromA},
	} {
		t.Run(c.name, func(t *testing.T) {
			archive := ancestors + c.sql + "\n-- models/out.yml --\nmodels: [{name: out, columns: [" + c.entry + "]}]\n"
			g := docstest.Scan(t, docstest.Write(t, archive))
			if out := g.Node("model.shop.out"); out.Column("x") == nil {
				t.Fatal(g.Diagnostics)
			}
			note, description := inherit.Of(g).At("model.shop.out", "x"), ""
			if d := note.Description; d != nil {
				description = fmt.Sprintf("%s (%s.%s)", d.Text, d.Origin.Node, d.Origin.Column)
			}
			if description != c.description {
				t.Errorf("got %q, want %q", description, c.description)
			}
		})
	}
}

func TestAGuessCarriesNoDescription(t *testing.T) {
	g := docstest.Scan(t, docstest.Write(t, ancestors+"select id as x from {{ a }}"))
	g.Node("model.shop.out").Columns[0].Inputs[0].Guess = true
	if note := inherit.Of(g).At("model.shop.out", "x"); note.Description != nil {
		t.Errorf("got %+v", note)
	}
}
