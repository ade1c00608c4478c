package template

import (
	"slices"

	"headwater/template/internal/syntax"
)

// evalArgs evaluates arguments into borrowed memory; the caller releases it.
func (s *State) evalArgs(f *frame, e *syntax.Args) Args {
	var args Args
	if len(e.Positional) > 0 {
		args.Positional = s.values.take(len(e.Positional))
		for i, arg := range e.Positional {
			args.Positional[i] = s.eval(f, arg)
		}
	}
	if e.Star != nil {
		spread := s.iterate(s.eval(f, e.Star))
		s.reserveItems(len(spread))
		args.Positional = append(args.Positional, spread...)
	}
	if len(e.Keywords) > 0 {
		args.Keywords = s.keywords.take(len(e.Keywords))
		for i, arg := range e.Keywords {
			args.Keywords[i] = Keyword{Name: arg.Name, Value: s.eval(f, arg.Value)}
		}
	}
	if e.StarStar != nil {
		for key, value := range s.toDict(s.eval(f, e.StarStar)).All() {
			s.spend(entryCost)
			private, _ := key.(*Private)
			args.Keywords = append(args.Keywords, Keyword{s.text(key), value, private})
		}
	}
	return args
}

func (a Args) clone() Args { return Args{slices.Clone(a.Positional), slices.Clone(a.Keywords)} }

func (s *State) evalFilter(f *frame, e *syntax.Filter, apply func(*State, string, Value, Args) Value) Value {
	subject, stacks := s.eval(f, e.X), s.mark()
	args := s.evalArgs(f, &e.Args)
	f.at = e.Span
	result := apply(s, e.Name, subject, args)
	s.release(stacks)
	return result
}

// evalCall may give leftInPlace, if its result is only to be printed.
func (s *State) evalCall(f *frame, e *syntax.Call, printed bool) Value {
	if v, ok := s.peekGet(f, e); ok {
		return v
	}
	callee, method := s.evalCallee(f, e)
	stacks := s.mark()
	args := s.evalArgs(f, &e.Args)
	f.at = e.Span
	m, isMacro := callee.(*Macro)
	if s.tracer != nil && isMacro {
		s.tracer.called(f, e, m)
	}
	var result Value
	switch {
	case method != nil:
		result = s.apply(method, callee, args)
	case isMacro:
		result = s.callMacro(m, args, printed)
	default:
		result = s.call(callee, args)
	}
	s.release(stacks)
	return result
}

// evalCallee gives what a call calls or, to save binding it, a built-in method
// and its receiver.
func (s *State) evalCallee(f *frame, e *syntax.Call) (Value, *builtin) {
	attr, ok := e.Callee.(*syntax.Attr)
	if !ok {
		return s.eval(f, e.Callee), nil
	}
	owner := s.eval(f, attr.X)
	if method := methodOf(owner, attr.Name); method != nil {
		return owner, method
	}
	f.at = e.Span
	if u, ok := owner.(Undefined); ok && u.global {
		return Undefined{Name: u.Name + "." + attr.Name, global: true}, nil
	}
	callee := s.attr(owner, attr.Name)
	if !IsUndefined(callee) || IsUndefined(owner) {
		return callee, nil
	}
	if _, isHosts := Reveal(owner).(Attributer); !isHosts && !s.options.Lenient {
		s.failf("%s has no method '%s'", describe(owner), attr.Name)
	} else if isHosts {
		return Undefined{Name: dottedName(attr), global: true}, nil
	}
	return callee, nil
}

func dottedName(e *syntax.Attr) string {
	switch owner := e.X.(type) {
	case *syntax.Name:
		return owner.Name + "." + e.Name
	case *syntax.Attr:
		return dottedName(owner) + "." + e.Name
	}
	return e.Name
}

func (s *State) call(callee Value, args Args) Value {
	switch c := callee.(type) {
	case *Macro:
		return s.callMacro(c, args, false)
	case *boundMethod:
		return s.apply(c.method, c.receiver, args)
	case *builtin:
		return s.apply(c, nil, args)
	case *Private:
		return s.callOnPrivate(c, args, s.labelsIn(c, args))
	case Callable:
		if _, isDiscreet := c.(Discreet); !isDiscreet {
			if labels := s.labelsIn(nil, args); labels != nil {
				return s.callOnPrivate(c, args, labels)
			}
		}
		s.spend(callCost + itemCost*(len(args.Positional)+len(args.Keywords)))
		result, err := c.Call(s, args)
		s.check(err)
		return result
	case Unknown:
		s.visitCaller(c, args)
		return c
	case Undefined:
		v := s.useUndefined(c, Called)
		if u, ok := v.(Unknown); ok {
			s.visitCaller(u, args)
		}
		return v
	}
	s.failf("%s is not callable", describe(callee))
	return nil
}

func (s *State) callOnPrivate(callee Value, args Args, labels []string) Value {
	return s.compute(labels, func(view func(Value) Value) Value { return s.call(view(callee), args.viewed(view)) })
}

// visitCaller runs the body of a call block whose macro is unknown, so that the
// host sees what it refers to.
func (s *State) visitCaller(u Unknown, args Args) {
	caller, _ := args.Keyword("caller")
	if m, ok := caller.(*Macro); ok && m.function != nil {
		s.callMacro(m, Args{Positional: slices.Repeat([]Value{u}, len(m.function.Params))}, false)
	}
}

func (s *State) askHost(u Undefined, use Use) Value {
	if !u.global || s.options.OnUndefined == nil {
		return nil
	}
	return s.options.OnUndefined(s, u.Name, use)
}

// useUndefined gives the outcome of calling u or of reaching into it.
func (s *State) useUndefined(u Undefined, use Use) Value {
	if v := s.askHost(u, use); v != nil {
		return v
	}
	if !s.options.Lenient {
		s.failUndefined(u)
	}
	return u
}

func (s *State) failUndefined(u Undefined) { s.failf("'%s' is undefined", u.Name) }
