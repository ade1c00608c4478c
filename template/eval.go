package template

import "headwater/template/internal/syntax"

func (s *State) eval(f *frame, expr syntax.Expr) Value {
	switch e := expr.(type) {
	case *syntax.Const:
		return e.Value
	case *syntax.Name:
		return s.variable(f, e)
	case *syntax.Attr:
		if v, ok := s.peek(f, e, false); ok && isScalar(v) {
			return v
		}
		return s.attr(s.eval(f, e.X), e.Name)
	case *syntax.Index:
		return s.item(s.eval(f, e.X), s.eval(f, e.Key))
	case *syntax.Slice:
		return s.evalSlice(f, e)
	case *syntax.Call:
		return s.evalCall(f, e, false)
	case *syntax.Filter:
		return s.evalFilter(f, e, (*State).filter)
	case *syntax.Test:
		return s.evalFilter(f, (*syntax.Filter)(e), (*State).test)
	case *syntax.Unary:
		return s.unary(e.Op, s.eval(f, e.X))
	case *syntax.Binary:
		return s.binary(e.Op, s.eval(f, e.X), s.eval(f, e.Y))
	case *syntax.Logic:
		return s.evalLogic(f, e)
	case *syntax.Compare:
		return s.evalCompare(f, e)
	case *syntax.Cond:
		return s.evalCond(f, e)
	case *syntax.Concat:
		return s.evalConcat(f, e)
	case *syntax.List:
		return &List{s.evalAll(f, e.Items)}
	case *syntax.Tuple:
		return Tuple(s.evalAll(f, e.Items))
	case *syntax.Dict:
		return s.evalDict(f, e)
	case *syntax.Capture:
		start := len(s.out)
		s.execWith(f, e.Block)
		return s.cut(start)
	case *syntax.Closure:
		s.spend(entryCost)
		return &Macro{function: e.Function, outer: f, globals: f.globals}
	}
	panic("template: an expression of no known type")
}

func (s *State) variable(f *frame, e *syntax.Name) Value {
	s.steps += len(e.Slots)
	if v, ok := f.local(e); ok {
		return v
	}
	if f.globals != nil && e.Name != "return" {
		if v, ok := f.globals.Lookup(e.Name); ok {
			return v
		}
	}
	if v, ok := builtinGlobals[e.Name]; ok {
		return v
	}
	return Undefined{Name: e.Name, global: true}
}

// local gives the variable that a name means, if one is set.
func (f *frame) local(e *syntax.Name) (Value, bool) {
	for _, slot := range e.Slots {
		owner := f
		for range slot.Up {
			owner = owner.outer
		}
		switch v := owner.slots[slot.Index]; v.(type) {
		case nil:
		case none:
			return nil, true
		default:
			return v, true
		}
	}
	return nil, false
}

func (s *State) evalAll(f *frame, exprs []syntax.Expr) []Value {
	s.reserveItems(len(exprs) + 1)
	values := make([]Value, len(exprs))
	for i, e := range exprs {
		values[i] = s.eval(f, e)
	}
	return values
}

func (s *State) evalDict(f *frame, e *syntax.Dict) Value {
	s.spend(entryCost)
	d := &Dict{entries: make([]entry, 0, len(e.Items)/2)}
	for i := 0; i < len(e.Items); i += 2 {
		s.setKey(d, s.eval(f, e.Items[i]), s.eval(f, e.Items[i+1]))
	}
	return d
}

func (s *State) evalConcat(f *frame, e *syntax.Concat) Value {
	var room [8]Value
	parts := room[:0]
	for _, item := range e.Items {
		part := s.eval(f, item)
		// A later item may change a list.
		if _, isText := part.(string); !isText {
			part = masked(s.maskedText(part))
		}
		parts = append(parts, part)
	}
	return s.joinValues(parts, "")
}

func (s *State) evalSlice(f *frame, e *syntax.Slice) Value {
	v := s.eval(f, e.X)
	var bounds [3]Value
	for i, bound := range e.Bounds {
		if bound != nil {
			bounds[i] = s.eval(f, bound)
		}
	}
	return s.slice(v, bounds)
}

func (s *State) evalCond(f *frame, e *syntax.Cond) Value {
	switch {
	case s.holds(f, e.Span, e.If):
		return s.eval(f, e.Then)
	case e.Else != nil:
		return s.eval(f, e.Else)
	}
	return missingElse
}

var missingElse Value = Undefined{Name: "else"}

func (s *State) evalLogic(f *frame, e *syntax.Logic) Value {
	x, isOr := s.eval(f, e.X), e.Op == "or"
	u, unknown := s.unknownTruth(x)
	if !unknown {
		if Truth(x) == isOr {
			return x
		}
		return s.eval(f, e.Y)
	}
	// The right side can decide what the left leaves open.
	if y, ok := s.eval(f, e.Y).(bool); ok && y == isOr {
		return y
	}
	return u
}

func (s *State) evalCompare(f *frame, e *syntax.Compare) Value {
	var result Value = true
	left := s.eval(f, e.X)
	for i, op := range e.Ops {
		// A comparison keeps nothing, so it needs no copy.
		right, shared := s.peek(f, e.Operands[i], false)
		if !shared || !isScalar(right) && !isContainer(right) {
			right = s.eval(f, e.Operands[i])
		}
		outcome := s.compare(op, left, right)
		if holds, known := outcome.(bool); !known {
			result = outcome
		} else if !holds {
			return false
		}
		left = right
	}
	return result
}
