package syntax

import (
	"slices"
	"strings"
)

// statement parses the rest of a {% %} tag that stands in block.
func (p *parser) statement(tag, block opening) Stmt {
	switch tag.keyword {
	case "if":
		return p.ifStatement(tag)
	case "for":
		return p.forStatement(tag)
	case "set":
		return p.setStatement(tag)
	case "do":
		return p.doStatement(tag)
	case "print":
		return p.printStatement()
	case "macro":
		target := p.bind(Target{Name: p.peek().text})
		return &Assign{Tag{tag.Span}, target, &Closure{At{tag.Span}, p.macro(tag)}}
	case "call":
		return p.callBlock(tag)
	case "filter":
		capture := &Capture{At: At{tag.Span}}
		filtered := p.blockFilters(p.filter(capture))
		capture.Block = p.scopedBlock(tag)
		return &Print{Tag{tag.Span}, filtered}
	case "with":
		return p.withStatement(tag)
	case "block":
		return p.namedBlock(tag)
	case "autoescape":
		return p.autoescape(tag)
	case "break", "continue":
		return p.loopControl(tag)
	case "include", "import", "from", "extends":
		return &Refused{Tag{tag.Span}, "{% " + tag.keyword + " %} is not available: a template cannot read other files"}
	}
	panic(misplaced(tag, block))
}

func misplaced(tag, block opening) *Error {
	switch closes := strings.HasPrefix(tag.keyword, "end") || tag.keyword == "else" || tag.keyword == "elif"; {
	case closes && block.keyword != "":
		return errorAt(int(tag.Pos), "expected {%% end%s %%}, found {%% %s %%}", block.keyword, tag.keyword)
	case closes:
		return errorAt(int(tag.Pos), "this {%% %s %%} belongs to no open block", tag.keyword)
	case isBlockKeyword(tag.keyword):
		return errorAt(int(tag.Pos), "a {%% %s %%} block is not allowed here", tag.keyword)
	}
	return errorAt(int(tag.Pos), "unknown tag '%s'", tag.keyword)
}

func (p *parser) printStatement() Stmt {
	x := p.wholeTag()
	if value := p.returned(x); value != nil {
		return &Return{Tag{p.tag.span()}, value}
	}
	return &Print{Tag{p.tag.span()}, x}
}

func (p *parser) doStatement(tag opening) Stmt {
	x := p.wholeTag()
	if value := p.returned(x); value != nil {
		return &Return{Tag{tag.Span}, value}
	}
	return &Do{Tag{tag.Span}, x}
}

func (p *parser) wholeTag() Expr {
	x := p.topTuple(p.conditional)
	p.endTag()
	return x
}

// returned gives the argument of a plain return(value) in a macro, which can
// then end without unwinding the stack.
func (p *parser) returned(x Expr) Expr {
	call, ok := x.(*Call)
	if !ok || !p.scope.function.IsMacro {
		return nil
	}
	args := call.Args
	if name, ok := call.Callee.(*Name); !ok || name.Name != "return" ||
		len(args.Positional) != 1 || args.Keywords != nil || args.Star != nil || args.StarStar != nil {
		return nil
	}
	return args.Positional[0]
}

func (p *parser) ifStatement(tag opening) Stmt {
	statement := &If{Tag: Tag{tag.Span}}
	keyword := "elif"
	for keyword == "elif" {
		branch := Branch{Span: p.tag.span(), Cond: p.topTuple(p.conditional)}
		p.endOpeningTag()
		branch.Body, keyword = p.body(tag, "elif", "else")
		statement.Branches = append(statement.Branches, branch)
	}
	if keyword == "else" {
		statement.Branches = append(statement.Branches, Branch{Span: p.tag.span(), Body: p.closedBody(tag)})
	}
	p.endTag()
	return statement
}

func (p *parser) forStatement(tag opening) Stmt {
	loop := &For{Tag: Tag{tag.Span}}
	target := p.targets()
	p.expect("in")
	loop.Items = p.topTuple(p.or)
	first := p.scope.function.Slots
	if p.accept("if") {
		p.openScope()
		loop.Filter = &LoopFilter{Target: p.bind(target), Cost: len(p.tokens)}
		loop.Filter.Cond = p.topTuple(p.conditional)
		p.closeScope()
	}
	loop.Recursive = p.accept("recursive")
	p.endOpeningTag()

	p.openScope()
	p.scope.loop = loop
	loop.Target, loop.Loop = p.bind(target), p.scope.declare("loop")
	var keyword string
	loop.Body, keyword = p.body(tag, "else")
	loop.Scope = Scope{first, p.closeScope().End}
	if keyword == "else" {
		loop.Else = p.scopedBlock(tag)
	}
	p.endTag()
	return loop
}

func (p *parser) loopControl(tag opening) Stmt {
	if p.scope.loop == nil {
		p.failOnUse(int(tag.Pos), "{%% %s %%} is outside a loop", tag.keyword)
	}
	p.endTag()
	if tag.keyword == "break" {
		return &Break{Tag{tag.Span}}
	}
	return &Continue{Tag{tag.Span}}
}

// targets parses the names on the left of an assignment, without binding them.
func (p *parser) targets() Target {
	first := p.target()
	if !p.at(",") {
		return first
	}
	parts := []Target{first}
	for p.accept(",") && !p.at("in") && !p.at("=") && !p.at(")") {
		parts = append(parts, p.target())
	}
	return Target{Parts: parts}
}

func (p *parser) target() Target {
	if start := p.peek().pos; p.accept("(") {
		p.depth++
		p.checkNesting(start)
		inner := p.targets()
		p.depth--
		p.expect(")")
		return inner
	}
	name := p.name()
	if _, ok := constant(name.text); ok {
		p.fail(name.pos, "cannot assign to '%s'", name.text)
	}
	if p.accept(".") {
		return Target{Namespace: p.variable(name), Name: p.name().text}
	}
	return Target{Name: name.text}
}

func (p *parser) setStatement(tag opening) Stmt {
	assign := &Assign{Tag: Tag{tag.Span}, Target: p.bind(p.targets())}
	if p.accept("=") {
		assign.X = p.wholeTag()
		return assign
	}
	capture := &Capture{At: At{tag.Span}}
	assign.X = p.blockFilters(capture)
	if !p.atEnd() && !p.at(":") {
		p.expected("'='")
	}
	capture.Block = p.scopedBlock(tag)
	return assign
}

func (p *parser) blockFilters(x Expr) Expr {
	for p.accept("|") {
		x = p.filter(x)
	}
	p.height = 0
	return x
}

func (p *parser) scopedBlock(tag opening) *With {
	p.openScope()
	body := p.closedBody(tag)
	return &With{Tag: Tag{tag.Span}, Body: body, Scope: p.closeScope()}
}

func (p *parser) withStatement(tag opening) Stmt {
	with := &With{Tag: Tag{tag.Span}}
	for !p.atEnd() && !p.at(":") {
		if len(with.Assigns) > 0 {
			p.expect(",")
		}
		target := p.targets()
		p.expect("=")
		with.Assigns = append(with.Assigns, Assign{with.Tag, target, p.expression()})
	}
	p.height = 0
	p.openScope()
	for i := range with.Assigns {
		with.Assigns[i].Target = p.bind(with.Assigns[i].Target)
	}
	with.Body = p.closedBody(tag)
	with.Scope = p.closeScope()
	return with
}

// namedBlock parses {% block %}, which without inheritance prints in place.
func (p *parser) namedBlock(tag opening) Stmt {
	name := p.name().text
	p.accept("scoped")
	p.accept("required")
	p.endOpeningTag()
	p.openScope()
	body, _ := p.body(tag)
	p.accept(name)
	p.endTag()
	return &With{Tag: Tag{tag.Span}, Body: body, Scope: p.closeScope()}
}

func (p *parser) autoescape(tag opening) Stmt {
	enabled := p.topTuple(p.conditional)
	refused := Body{Stmts: []Stmt{&Refused{Tag{tag.Span}, "escaping output as HTML is not supported"}}}
	return &If{Tag{tag.Span}, []Branch{
		{tag.Span, enabled, refused},
		{tag.Span, nil, Body{Stmts: []Stmt{p.scopedBlock(tag)}}},
	}}
}

func (p *parser) macro(tag opening) *Function {
	macro := p.openFunction(p.name().text, true)
	headerCost := len(p.tokens)
	if tag.keyword == "macro" || p.at("(") {
		p.parameters(macro)
	}
	macro.Body = p.closedBody(tag)
	macro.Body.Cost += headerCost
	p.closeScope()
	return macro
}

func (p *parser) parameters(function *Function) {
	p.expect("(")
	p.commaSeparated(")", func() {
		name := p.name()
		param := Param{Name: name.text}
		if p.scope.declare(name.text) != len(function.Params) {
			p.failOnUse(name.pos, "the parameter '%s' is repeated", name.text)
		}
		if p.accept(":") {
			p.skipType()
		}
		if p.accept("=") {
			param.Default = p.expression()
		}
		function.Params = append(function.Params, param)
	})
	p.height = 0
}

// skipType passes over a parameter's type, such as Dict[str, int], which dbt allows and does not enforce.
func (p *parser) skipType() {
	p.name()
	for depth := 0; p.at("[") || depth > 0; {
		switch {
		case p.accept("["):
			depth++
		case p.accept("]"):
			depth--
		case !p.accept(","):
			p.name()
		}
	}
}

// callBlock passes its body to a call as the argument named caller.
func (p *parser) callBlock(tag opening) Stmt {
	caller := p.openFunction("caller", false)
	headerCost := len(p.tokens)
	if p.at("(") {
		p.parameters(caller)
	}
	inner := p.scope
	p.scope = inner.parent
	call, ok := p.topTuple(p.conditional).(*Call)
	if !ok {
		p.fail(int(tag.Pos), "{%% call %%} needs a call, such as name()")
	}
	p.scope = inner
	caller.Body = p.closedBody(tag)
	caller.Body.Cost += headerCost
	p.closeScope()
	call.Args.Keywords = append(slices.Clip(call.Args.Keywords), Keyword{"caller", &Closure{At{tag.Span}, caller}})
	return &Print{Tag{tag.Span}, call}
}
