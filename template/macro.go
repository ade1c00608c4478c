package template

import (
	"errors"
	"slices"

	"headwater/template/internal/syntax"
)

// Macro is a callable macro: a Block, or one defined by a running template.
type Macro struct {
	block    *Block
	function *syntax.Function
	outer    *frame
	globals  Globals
}

// Name returns the macro's name.
func (m *Macro) Name() string {
	if m.block != nil {
		return m.block.Name
	}
	return m.function.Name
}

// Text returns the macro as written, or the whole template that defined it while it ran.
func (m *Macro) Text() string {
	if m.block != nil {
		return m.block.Text()
	}
	return m.outer.file.source
}

// Call runs the macro and gives what it returned, or else what it printed.
func (m *Macro) Call(s *State, args Args) (Value, error) { return s.Call(m, args) }

// Attr gives the macro's name and the names of its arguments.
func (m *Macro) Attr(name string) (Value, bool) {
	switch name {
	case "name":
		return m.Name(), true
	case "arguments":
		if _, function, err := m.definition(); err == nil {
			names := make(Tuple, len(function.Params))
			for i, param := range function.Params {
				names[i] = param.Name
			}
			return names, true
		}
	}
	return nil, false
}

// String is what Jinja prints for a macro that is not called.
func (m *Macro) String() string { return "<Macro '" + m.Name() + "'>" }

// position gives the macro's opening tag.
func (m *Macro) position() Position {
	if m.block != nil {
		return Position{m.block.Path, Range{m.block.Start, m.block.BodyStart}, m.block.Name}
	}
	return Position{m.outer.file.path, rangeOf(m.function.Span), m.function.Name}
}

func (m *Macro) definition() (*Template, *syntax.Function, *Error) {
	if m.block == nil {
		return m.outer.file, m.function, nil
	}
	file, err := m.block.parse(&m.block.macro, syntax.ParseMacro)
	return file, file.root, err
}

func (s *State) runCall(m *Macro, args Args, printed bool) Value {
	file, function, fault := m.definition()
	if fault != nil {
		err := s.locate(fault.Err)
		err.Chain = append(err.Chain, Position{fault.Path, fault.Range, m.Name()})
		panic(err)
	}
	stacks, start := s.mark(), len(s.out)
	f := s.enter(file, function, m.globals, m.outer)
	s.runMacro(f, args)
	s.leave(f)
	s.release(stacks)
	if s.flow != flowReturn && printed {
		return s.leaveInPlace(start)
	}
	if s.flow != flowReturn {
		return s.cut(start)
	}
	s.flow = flowOn
	s.discard(start)
	return s.returned
}

func (s *State) runMacro(f *frame, args Args) {
	depth := s.depth
	defer func() {
		if s.flow == flowUnwind && f.function.IsMacro {
			_ = recover()
			s.flow, s.depth = flowReturn, depth
		}
	}()
	s.bindArguments(f, args)
	s.exec(f, &f.function.Body)
}

// returnFunction is return(value) wherever the parser could not make it a statement.
func returnFunction(s *State, _ Value, p []Value) Value {
	for f := s.frame; f != nil; f = f.caller {
		if f.function.IsMacro {
			s.flow, s.returned = flowUnwind, p[0]
			panic(flowUnwind)
		}
	}
	s.fail(errors.New("return() is outside a macro"))
	return nil
}

func (s *State) bindArguments(f *frame, args Args) {
	function := f.function
	given := min(len(args.Positional), len(function.Params))
	for i, v := range args.Positional[:given] {
		f.store(i, v)
	}
	if extra := args.Positional[given:]; function.Varargs != syntax.NoSlot {
		s.reserveItems(len(extra))
		f.store(function.Varargs, Tuple(slices.Clone(extra)))
	} else if len(extra) > 0 {
		s.failf("macro '%s' takes at most %d argument(s), not %d", function.Name, given, len(args.Positional))
	}
	s.bindKeywords(f, args.Keywords)
	for i := given; i < len(function.Params); i++ {
		switch param := &function.Params[i]; {
		case f.slots[i] != nil:
		case param.Default != nil:
			f.store(i, s.eval(f, param.Default))
		default:
			f.store(i, Undefined{Name: param.Name})
		}
	}
}

var missingCaller Value = Undefined{Name: "caller"}

func (s *State) bindKeywords(f *frame, keywords []Keyword) {
	function := f.function
	var extra *Dict
	if function.Kwargs != syntax.NoSlot {
		extra = &Dict{}
		f.store(function.Kwargs, extra)
	}
	if function.Caller != syntax.NoSlot {
		f.store(function.Caller, missingCaller)
	}
	s.spend(len(keywords) * len(function.Params) / itemCost)
	for _, keyword := range keywords {
		slot := slices.IndexFunc(function.Params, func(p syntax.Param) bool { return p.Name == keyword.Name })
		switch {
		case slot >= 0 && f.slots[slot] == nil:
			f.store(slot, keyword.Value)
		case keyword.Name == "caller" && function.Caller != syntax.NoSlot:
			f.store(function.Caller, keyword.Value)
		case extra != nil:
			s.setKey(extra, keyword.key(), keyword.Value)
		case slot >= 0:
			s.failf("macro '%s' got two values for argument '%s'", function.Name, keyword.Name)
		default:
			s.failf("macro '%s' has no argument named '%s'", function.Name, keyword.Name)
		}
	}
}
