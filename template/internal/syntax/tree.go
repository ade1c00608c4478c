// Package syntax turns Jinja source into an immutable tree whose variables are
// already resolved to slots. Positions are byte offsets in the source.
package syntax

import "fmt"

const (
	// MaxNesting bounds the height of a tree, and so the stack that walks it.
	MaxNesting = 500
	// MaxTagSize bounds the bytes of one tag, without its strings and spacing.
	MaxTagSize = 1 << 20
	// MaxTokens bounds the tokens of a template, and so the size of its tree.
	MaxTokens = 2_000_000
)

// Error is a syntax error.
type Error struct {
	// Offset is where it starts; Extent finds its end.
	Offset  int
	Message string
	// OnUse says that Jinja finds it only when it compiles the text, which dbt does for a macro that is called.
	OnUse bool
}

func (e *Error) Error() string { return e.Message }

func errorAt(offset int, format string, args ...any) *Error {
	return &Error{Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// Span is a range of the source.
type Span struct{ Pos, End int32 }

func spanOf(start, end int) Span { return Span{int32(start), int32(end)} }

// NoSlot stands for a special variable that is never used.
const NoSlot = -1

// Function is what runs in a frame of its own: a template, a macro, or the body
// of a call block.
type Function struct {
	Name string
	// Span is its opening tag.
	Span
	// Params have the first slots.
	Params []Param
	Body   Body
	Slots  int
	// The slots of varargs, kwargs and caller.
	Varargs, Kwargs, Caller int
	// IsMacro says that return() ends here.
	IsMacro bool
	// Encloses says that an inner function may outlive a call, with its frame.
	Encloses bool
}

// Param is a macro's parameter. Default may be nil.
type Param struct {
	Name    string
	Default Expr
}

// Body is a run of statements.
type Body struct {
	Stmts []Stmt
	// Cost counts the tokens in Stmts, without those of inner bodies.
	Cost int
}

// Scope is the slots of a block's variables, which are unset at each entry.
type Scope struct{ First, End int }

// Slot is a variable in the frame Up functions outwards.
type Slot struct{ Up, Index int }

// Target is the left side of an assignment: a slot, Parts to unpack into, or
// the attribute Name of Namespace.
type Target struct {
	Name      string
	Slot      int
	Parts     []Target
	Namespace *Name
}

// Stmt is one of the statement types below.
type Stmt interface{ stmt() }

// Tag is a statement's first tag, or its text.
type Tag struct{ Span }

func (Tag) stmt() {}

type (
	// Text is literal output.
	Text struct {
		Tag
		Text string
	}
	// Print is {{ X }}, a filter block or a call block.
	Print struct {
		Tag
		X Expr
	}
	// Do evaluates X for its effects.
	Do struct {
		Tag
		X Expr
	}
	// Return is a return(X) that is a whole statement of a macro.
	Return struct {
		Tag
		X Expr
	}
	// Assign is a set tag, a set block or a macro definition.
	Assign struct {
		Tag
		Target Target
		X      Expr
	}
	// If runs the first branch whose condition holds.
	If struct {
		Tag
		Branches []Branch
	}
	// For is a loop. Loop is the slot of the loop variable.
	For struct {
		Tag
		Target    Target
		Items     Expr
		Filter    *LoopFilter
		Loop      int
		Recursive bool
		Scope     Scope
		Body      Body
		Else      *With
	}
	// With runs Body in a scope of its own, after some assignments.
	With struct {
		Tag
		Assigns []Assign
		Scope   Scope
		Body    Body
	}
	// Break leaves a loop.
	Break struct{ Tag }
	// Continue starts a loop's next pass.
	Continue struct{ Tag }
	// Refused is a valid tag that may not run.
	Refused struct {
		Tag
		Reason string
	}
)

// Branch is an arm of an If. The else arm has no Cond.
type Branch struct {
	Span
	Cond Expr
	Body Body
}

// LoopFilter is the if clause of a For. It has its own Target because it may
// run ahead of the body.
type LoopFilter struct {
	Target Target
	Cond   Expr
	Cost   int
}

// Expr is one of the expression types below.
type Expr interface{ expr() }

// At is where an expression starts or, for a filter or a test, its name. Only
// a Name, an Attr, a Call, a Filter, a Test and a Cond have their End.
type At struct{ Span }

func startingAt(pos int) At { return At{spanOf(pos, pos)} }

func (At) expr() {}

type (
	// Const is nil, a bool, an int64, a *big.Int, a float64 or a string.
	Const struct {
		At
		Value any
	}
	// Name is the first of Slots that is set, or else a global.
	Name struct {
		At
		Name  string
		Slots []Slot
	}
	// Attr is X.Name.
	Attr struct {
		At
		X    Expr
		Name string
	}
	// Index is X[Key].
	Index struct {
		At
		X, Key Expr
	}
	// Slice is X[start:stop:step]; any bound may be nil.
	Slice struct {
		At
		X      Expr
		Bounds [3]Expr
	}
	// Call is Callee(Args).
	Call struct {
		At
		Callee Expr
		Args   Args
	}
	// Filter is X | Name(Args).
	Filter struct {
		At
		X    Expr
		Name string
		Args Args
	}
	// Test is X is Name(Args).
	Test Filter
	// Unary is not X, -X or +X.
	Unary struct {
		At
		Op string
		X  Expr
	}
	// Binary is arithmetic.
	Binary struct {
		At
		Op   string
		X, Y Expr
	}
	// Logic is X and Y, or X or Y.
	Logic Binary
	// Compare is a chain such as X < a <= b. Ops may hold "in" and "not in".
	Compare struct {
		At
		X        Expr
		Ops      []string
		Operands []Expr
	}
	// Cond is Then if If else Else. Else may be nil.
	Cond struct {
		At
		If, Then, Else Expr
	}
	// List is a list literal.
	List struct {
		At
		Items []Expr
	}
	// Tuple is a tuple literal.
	Tuple List
	// Dict is a dict literal, with keys and values alternating.
	Dict List
	// Concat is its items joined by ~.
	Concat List
	// Capture is the text that a block prints.
	Capture struct {
		At
		Block *With
	}
	// Closure makes a macro of Function and the current frame.
	Closure struct {
		At
		Function *Function
	}
)

// Args are the arguments of a call, filter or test.
type Args struct {
	Positional []Expr
	Keywords   []Keyword
	// Star and StarStar are the *x and **x arguments, or nil.
	Star, StarStar Expr
}

// Keyword is an argument passed by name.
type Keyword struct {
	Name  string
	Value Expr
}
