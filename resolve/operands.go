package resolve

import (
	"slices"
	"strings"

	"headwater/lineage/datatype"
	"headwater/resolve/syntax"
	"headwater/resolve/types"
)

// operandStack holds the operands of the operators and calls that are being
// bound. Each notes the height, pushes its own, and pops them to be judged.
type operandStack struct {
	typed   []types.Operand
	origins []origin
	// peak is the greatest height that it has had before a pop.
	peak int
}

// origin is what a message needs to know of an operand.
type origin struct {
	expr   syntax.Expr
	column *column
	width  int
}

// operandList is a run of the stack, good until the next push.
type operandList struct {
	typed   []types.Operand
	origins []origin
}

func (s *operandStack) height() int { return len(s.typed) }

func (s *operandStack) above(height int) operandList {
	return operandList{s.typed[height:], s.origins[height:]}
}

func (s *operandStack) pop(height int) operandList {
	popped := s.above(height)
	s.peak = max(s.peak, s.height())
	s.typed, s.origins = s.typed[:height], s.origins[:height]
	return popped
}

// addUnlike adds an operand, unless it is a constant that no rule can tell from the last two. At most so many will be added from now on.
func (l *operandList) addUnlike(operand types.Operand, from origin, most int) {
	const manyUnlike = 16
	if n := len(l.typed); n > 1 && from.column == nil && l.typed[n-1].IsLike(operand) && l.typed[n-2].IsLike(operand) {
		return
	} else if n == manyUnlike {
		l.typed, l.origins = slices.Grow(l.typed, most), slices.Grow(l.origins, most)
	}
	l.typed, l.origins = append(l.typed, operand), append(l.origins, from)
}

// Reset lets go of the last statement's tree.
func (s *operandStack) Reset() {
	const mostKept = 4096
	if s.pop(0); s.peak > mostKept {
		*s = operandStack{}
	}
	clear(s.typed[:s.peak])
	clear(s.origins[:s.peak])
	s.peak = 0
}

// push notes a bound expression as the next operand.
func (b *binder) push(e syntax.Expr, v value) {
	b.stack.typed = append(b.stack.typed, b.asOperand(e, v.typ))
	b.stack.origins = append(b.stack.origins, origin{e, v.column(), v.width()})
}

// operand binds an expression and pushes it.
func (b *binder) operand(e syntax.Expr, u use) value {
	v := b.expr(e, u)
	b.push(e, v)
	return v
}

func (b *binder) asOperand(e syntax.Expr, typ *datatype.Type) types.Operand {
	literal, isLiteral := e.(*syntax.Literal)
	switch {
	case !isLiteral:
		if number, ok := negativeNumber(e); ok {
			return types.Operand{Type: typ, Text: "-" + number.Text}
		}
	case literal.Kind == syntax.Keyword:
		isValue := typ != nil || b.d.Niladic[literal.Text] || literal.Text == "default" || strings.HasPrefix(literal.Text, "current_")
		return types.Operand{Type: typ, Text: literal.Text, Keyword: !isValue}
	case !syntax.HasPlaceholder(literal.Text):
		return types.Operand{Type: typ, Text: literal.Text}
	}
	return types.Value(typ)
}

func negativeNumber(e syntax.Expr) (*syntax.Literal, bool) {
	if op, ok := e.(*syntax.Op); ok && op.Name == "-" && len(op.Args) == 1 {
		number, ok := op.Args[0].(*syntax.Literal)
		return number, ok && number.Kind == syntax.Number
	}
	return nil, false
}
