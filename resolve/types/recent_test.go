package types

import (
	"testing"

	"headwater/lineage/datatype"
)

func TestRememberedAnswersAreThoseWorkedOutAfresh(t *testing.T) {
	for _, dialect := range []string{"postgres", "duckdb", "trino", "clickhouse"} {
		r := For(dialect)
		operands := []Operand{{}, {Text: "day", Keyword: true}, Value(r.Read("date")), Value(r.Read("smallint")), Value(r.ArrayOf(r.Read("date")))}
		for kind, texts := range map[datatype.Literal][]string{
			datatype.StringLiteral:  {"day", "dog", "2020-01-01", "2020-13-xx"},
			datatype.IntegerLiteral: {"1", "200", "-200", "70000"},
		} {
			for _, text := range texts {
				if got, want := r.Literal(kind, text), r.measuredLiteral(kind, text); got != want {
					t.Errorf("%s: %s is %v, and should be %v", dialect, text, got, want)
				}
				operands = append(operands, Operand{Type: r.Literal(kind, text), Text: text})
			}
		}
		for _, f := range []*Function{r.Operator("+"), r.Operator("="), r.Function("date_trunc"), r.Function("coalesce")} {
			for i := 0; f != nil && i < 2*len(operands)*len(operands); i++ {
				call := Call{Args: []Operand{operands[i%len(operands)], operands[i/len(operands)%len(operands)]}}
				if got, want := f.Resolve(call), f.choose(call); got.Fault != want.Fault || !got.Type.Equal(want.Type) {
					t.Errorf("%s: %s%v gives %v, and should give %v", dialect, f.Name, call.Args, got, want)
				}
			}
		}
	}
}
