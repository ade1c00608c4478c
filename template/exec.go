package template

import "headwater/template/internal/syntax"

// flow says how statements go on.
type flow uint8

const (
	flowOn flow = iota
	flowBreak
	flowContinue
	flowReturn
	// flowUnwind is a return from inside an expression, which travels as a panic.
	flowUnwind
)

func (s *State) exec(f *frame, body *syntax.Body) {
	s.spend(body.Cost)
	for _, statement := range body.Stmts {
		switch st := statement.(type) {
		case *syntax.Text:
			f.at = st.Span
			s.printText(f, st.Text)
		case *syntax.Print:
			f.at = st.Span
			s.print(f, st)
		case *syntax.Do:
			f.at = st.Span
			s.eval(f, st.X)
		case *syntax.Assign:
			f.at = st.Span
			s.assign(f, &st.Target, s.eval(f, st.X))
		case *syntax.If:
			s.execIf(f, st)
		case *syntax.For:
			f.at = st.Span
			s.execFor(f, st, s.eval(f, st.Items), 1)
		case *syntax.With:
			s.execWith(f, st)
		case *syntax.Return:
			f.at = st.Span
			s.returned = s.eval(f, st.X)
			s.flow = flowReturn
		case *syntax.Break:
			s.flow = flowBreak
		case *syntax.Continue:
			s.flow = flowContinue
		case *syntax.Refused:
			f.at = st.Span
			s.failf("%s", st.Reason)
		}
		if s.flow != flowOn {
			return
		}
	}
}

func (s *State) execIf(f *frame, st *syntax.If) {
	for i := range st.Branches {
		branch := &st.Branches[i]
		if branch.Cond == nil || s.holds(f, branch.Span, branch.Cond) {
			s.ran(f, branch.Span)
			s.exec(f, &branch.Body)
			return
		}
	}
}

// holds decides a condition, with any doubt recorded at a span.
func (s *State) holds(f *frame, at syntax.Span, cond syntax.Expr) bool {
	f.at = at
	v := s.eval(f, cond)
	f.at = at
	return s.Decide(v)
}

func (s *State) execWith(f *frame, st *syntax.With) {
	f.at = st.Span
	s.reset(f, st.Scope)
	for i := range st.Assigns {
		s.assign(f, &st.Assigns[i].Target, s.eval(f, st.Assigns[i].X))
	}
	s.exec(f, &st.Body)
}

func (s *State) reset(f *frame, scope syntax.Scope) {
	s.steps += (scope.End - scope.First) / itemCost
	clear(f.slots[scope.First:scope.End])
}

func (s *State) assign(f *frame, target *syntax.Target, v Value) {
	switch {
	case target.Parts != nil:
		s.unpack(f, target.Parts, v)
	case target.Namespace != nil:
		switch owner := s.variable(f, target.Namespace).(type) {
		case *namespace:
			owner.attrs.Set(target.Name, v)
		case Unknown:
		default:
			s.failf("only a namespace() has attributes to set, and '%s' is %s", target.Namespace.Name, describe(owner))
		}
	default:
		f.store(target.Slot, v)
	}
}

func (s *State) unpack(f *frame, targets []syntax.Target, v Value) {
	s.spend(len(targets))
	if u, ok := s.findUnknown(v); ok {
		for i := range targets {
			s.assign(f, &targets[i], u)
		}
		return
	}
	items := s.iterate(v)
	if len(items) != len(targets) {
		s.failf("%d value(s) cannot be unpacked into %d names", len(items), len(targets))
	}
	for i := range targets {
		s.assign(f, &targets[i], items[i])
	}
}

// iterate returns the items of v. Those of an Unknown are, doubtfully, itself.
func (s *State) iterate(v Value) []Value {
	if u, ok := s.findUnknown(v); ok {
		s.Doubt(u)
		return []Value{u}
	}
	switch v := v.(type) {
	case string:
		s.reserveItems(len(v))
	case *Dict:
		s.reserveItems(v.Len())
	}
	items, ok := Iterate(v)
	if !ok {
		s.failf("%s is not iterable", describe(v))
	}
	s.spend(len(items))
	return items
}
