package resolve

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"headwater/lineage"
	"headwater/lineage/datatype"
	"headwater/resolve/dialect"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// parameterInString matches what a client fills in before the warehouse reads the string: ${a}, $(a), &a, <% a %>, :a, %s or {a}.
var parameterInString = regexp.MustCompile(`\$[{(]|&[{&\w]|<%|[' ]:[A-Za-z_]|'%[s(]|\{\{.*\}\}|\{\{? *\.?[A-Za-z_][\w.]* *\}`)

// judge gives a verdict's type, and reports its fault if it has one. What names the operator, function or construct.
func (b *binder) judge(v types.Verdict, what string, at syntax.Span, operands operandList) *datatype.Type {
	if v.Fault == types.NoFault || !b.knowsAllForms() {
		return v.Type
	}
	var message string
	blamed := operands.origins
	const mostBlamed = 3
	if v.Fault != types.WrongCount && v.Operand >= 0 && (v.Fault != types.NoForm || len(blamed) > mostBlamed) {
		blamed = blamed[v.Operand : v.Operand+1]
	}
	switch v.Fault {
	case types.WrongCount:
		message, blamed = fmt.Sprintf("%s does not take %s", what, count(len(operands.typed), "argument")), nil
	case types.NoForm:
		message = b.noForm(what, operands)
	case types.NoCommonType:
		at = cmp.Or(blamed[0].span(), at)
		message = fmt.Sprintf("%s cannot mix %s and %s", what, typeName(v.Wanted), typeName(operands.typed[v.Operand].Type))
		blamed = slices.Concat(operands.withType(v.Wanted, v.Operand), blamed)
	case types.BadLiteral:
		if at = cmp.Or(blamed[0].span(), at); parameterInString.MatchString(b.written(at)) {
			return v.Type
		}
		message, blamed = fmt.Sprintf("%s is no value of type %s", b.written(at), typeName(v.Wanted)), operands.withType(v.Wanted, len(operands.typed))
	case types.NoCast:
		message = fmt.Sprintf("%s cannot be cast to %s", typeName(operands.typed[0].Type), typeName(v.Wanted))
	}
	b.mismatch(at, what, message, blamed)
	return v.Type
}

// knowsAllForms reports whether the dialect's rules are all that the warehouse has.
func (b *binder) knowsAllForms() bool {
	return !b.d.Relative && (b.Functions == nil || !b.Functions.operators)
}

func (o origin) span() syntax.Span {
	if o.expr == nil {
		return syntax.Span{}
	}
	return o.expr.Range()
}

// withType gives the first operand before a position that is a column of this type, if there is one.
func (l operandList) withType(typ *datatype.Type, before int) []origin {
	for i, o := range l.origins[:before] {
		if o.column != nil && o.column.typ != nil && o.column.typ.Name == typ.Name {
			return l.origins[i : i+1]
		}
	}
	return nil
}

func (b *binder) noForm(what string, operands operandList) string {
	names := make([]string, len(operands.typed))
	for i, o := range operands.typed {
		if names[i] = typeName(o.Type); o.Keyword {
			names[i] = o.Text
		}
	}
	switch {
	case what == "condition":
		return fmt.Sprintf("a condition must be %s, not %s", cmp.Or(b.rules.Predicate().String(), "true or false"), names[0])
	case b.rules.Function(what) != nil && b.rules.Operator(what) == nil:
		return fmt.Sprintf("%s has no %s(%s)", b.dialectName(), what, strings.Join(names, ", "))
	}
	if len(names) > 2 {
		names = slices.Compact(names)
	}
	return fmt.Sprintf("%s has no %s for %s", b.dialectName(), strings.ToUpper(what), english.WordSeries(names, "and"))
}

func (b *binder) dialectName() string {
	if b.d.Name == dialect.Generic {
		return "SQL"
	}
	return b.d.Name
}

func typeName(t *datatype.Type) string {
	if t == nil {
		return "?"
	}
	return cmp.Or(t.Text, t.Name)
}

// mismatch reports a fault, and says where each blamed operand that is a column got its type.
func (b *binder) mismatch(at syntax.Span, what, message string, blamed []origin) {
	subject, separator := strings.Clone(what), ": "
	for _, o := range blamed {
		if o.column == nil || o.column.typ == nil {
			continue
		}
		name := o.column.Text
		subject += " " + o.column.Lower
		if written, ok := o.expr.(*syntax.Name); ok {
			name = syntax.Dotted(written.Parts)
		}
		message += separator + name + " is " + typeName(o.column.typ) + b.sourceOf(o.column.v)
		separator = "; "
	}
	b.fail(lineage.CodeTypeMismatch, at, subject, "%s", message)
}

// sourceOf follows a column back to the parent that has it, or the line that computes it.
func (b *binder) sourceOf(v *vertex) string {
	// A recursive CTE's links go round.
	const maxSteps = 1000
	for step := 0; step < maxSteps && v.node == "" && !v.computed && len(v.links) > 0 && v.links[0].usage.isDirect(); step++ {
		if len(v.links) > 1 && v.copied {
			return ", from a set operation"
		}
		v = v.links[0].from
	}
	switch {
	case v.node != "":
		return ", from " + cmp.Or(b.tables[v.node].title, v.node) + "." + v.name
	case v.computed && int(v.definition.End) <= len(b.text.SQL):
		if line := b.place(v.definition).Line; line > 0 {
			return ", as computed on line " + strconv.Itoa(line)
		}
	}
	return ""
}

// mismatchedBranch reports a column of a set operation that a branch cannot fill.
func (c *combination) mismatchedBranch(into, from *column, branch boundBranch) {
	what := [...]string{syntax.Union: "UNION", syntax.Intersect: "INTERSECT", syntax.Except: "EXCEPT"}[c.op.Operator]
	message := fmt.Sprintf("%s cannot mix %s and %s in column %s", what, typeName(into.typ), typeName(from.typ), into.Text)
	earlier := &column{label: into.label, traits: into.traits, v: into.v.links[0].from}
	var blamed []origin
	if len(into.v.links) == 1 {
		blamed = append(blamed, origin{column: earlier})
	}
	if c.knowsAllForms() {
		c.mismatch(branch.at, what, message, append(blamed, origin{column: from.named(cmp.Or(from.label, into.label))}))
	}
}

// needSingleValue reports a subquery of several columns that stands for one value.
func (b *binder) needSingleValue(e syntax.Expr, width int) {
	if width > 1 && !b.d.RowSubqueries {
		b.fail(lineage.CodeColumnCount, e.Range(), "subquery", "this subquery has %d columns, and stands for one value", width)
	}
}

func (b *binder) needSingleValues(operands operandList) {
	for _, o := range operands.origins {
		b.needSingleValue(o.expr, o.width)
	}
}

func comparesRows(operator string) bool {
	switch operator[0] {
	case '=', '<', '>':
		return true
	}
	return operator == "in" || operator == "not in" || strings.HasPrefix(operator, "is ")
}

// widthsAgree reports a subquery that is compared with another number of values. It is false if their types cannot be compared.
func (b *binder) widthsAgree(operands operandList) bool {
	if len(operands.origins) != 2 || operands.origins[0].width+operands.origins[1].width == 0 {
		return true
	}
	var widths [2]int
	for i, o := range operands.origins {
		widths[i] = o.width
		switch e := o.expr.(type) {
		case *syntax.Tuple:
			widths[i] = len(e.Items)
		case *syntax.Struct:
			return false
		case *syntax.Subquery:
		default:
			if !standsForSeveral(e) {
				widths[i] = 1
			}
		}
		// One value may be a struct, which is as good as its fields.
		typ := operands.typed[i].Type
		if widths[i] == 1 && (b.d.DottedFields || o.width == 1) && (!typ.Certain() || typ.Kind == datatype.Struct || typ.Kind == datatype.Variant) {
			widths[i] = 0
		}
	}
	if widths[0] != widths[1] && widths[0] > 0 && widths[1] > 0 {
		at := 1
		if operands.origins[1].width == 0 {
			at = 0
		}
		b.fail(lineage.CodeColumnCount, operands.origins[at].span(), "subquery", "this subquery has %s, and is compared with %s",
			count(widths[at], "column"), count(widths[1-at], "value"))
	}
	return max(widths[0], widths[1]) <= 1
}
