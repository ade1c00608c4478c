package syntax

import "regexp"

// Block is one of dbt's top-level blocks, found without parsing it.
type Block struct {
	// Keyword is the name of the opening tag.
	Keyword, Name                  string
	Start, End, BodyStart, BodyEnd int
}

// maxFaults stops the search of a file in which each fault costs a scan to its end.
const maxFaults = 50

func isBlockKeyword(word string) bool {
	switch word {
	case "macro", "test", "data_test", "snapshot", "materialization", "docs":
		return true
	}
	return false
}

// isBlock reports whether a tag opens a block. dbt looks for docs blocks in Markdown alone, and for no other there.
func (f *blockFinder) isBlock(keyword string) bool {
	return isBlockKeyword(keyword) && (keyword == "docs") == f.inDocs
}

// FindBlocks lists the docs blocks of source, or else all others, ignoring whatever lies between them.
// An error is a block that could not be delimited.
func FindBlocks(source string, inDocs bool) ([]Block, []*Error) {
	f := blockFinder{source: source, inDocs: inDocs}
	for from := 0; from < len(source); {
		if f.faults > maxFaults {
			return f.blocks, append(f.errors, errorAt(from, "too many unclosed tags; the rest of the file is skipped"))
		}
		t, keyword, err := f.next(from)
		switch {
		case err != nil:
			f.faults++
			from = t.start + 2
			if f.isBlock(keyword) || t.kind == commentTag {
				f.errors = append(f.errors, err)
			}
		case f.isBlock(keyword):
			from = f.block(t, keyword)
		default:
			from = t.end
		}
	}
	return f.blocks, f.errors
}

type blockFinder struct {
	source string
	inDocs bool
	blocks []Block
	errors []*Error
	faults int
}

// next finds a tag, and its keyword if it is a statement. A raw block is one tag.
func (f *blockFinder) next(from int) (t tag, keyword string, err *Error) {
	t, err = nextTag(f.source, from)
	if t.kind == statementTag {
		keyword, _ = firstWord(f.source[t.from:])
	}
	if keyword == "raw" && err == nil {
		var closing tag
		closing, err = rawEnd(f.source, t)
		t.end = closing.end
	}
	return t, keyword, err
}

// block records the block that opening starts, and returns where to go on.
func (f *blockFinder) block(opening tag, keyword string) int {
	_, rest := firstWord(f.source[opening.from:opening.to])
	name, _ := firstWord(rest)
	closing, ok := f.closingTag(opening.end, "end"+keyword)
	if !ok {
		f.faults++
		closing, ok = f.closingText(opening.end, "end"+keyword)
	}
	switch {
	case !ok:
		f.errors = append(f.errors, unclosed(opening.start, keyword))
		return opening.end
	case name == "" && keyword == "docs":
		// dbt accepts it, though nothing can refer to it.
	case name == "":
		f.errors = append(f.errors, errorAt(opening.start, "this {%% %s %%} needs a name", keyword))
	default:
		f.blocks = append(f.blocks, Block{keyword, name, opening.start, closing.end, opening.end, closing.start})
	}
	return closing.end
}

func (f *blockFinder) closingTag(from int, want string) (tag, bool) {
	for {
		t, keyword, err := f.next(from)
		if err != nil || t.kind == noTag || f.isBlock(keyword) {
			return t, false
		}
		if keyword == want {
			return t, true
		}
		from = t.end
	}
}

var blockEdge = regexp.MustCompile(`\{%[-+]?\s*((?:end)?(?:macro|test|data_test|snapshot|materialization|docs))\b`)

// closingText ignores quoting, so that a stray quote costs only its own block.
func (f *blockFinder) closingText(from int, want string) (tag, bool) {
	found := blockEdge.FindStringSubmatchIndex(f.source[from:])
	if found == nil || f.source[from+found[2]:from+found[3]] != want {
		return tag{}, false
	}
	t, err := nextTag(f.source, from+found[0])
	return t, err == nil
}

func unclosed(offset int, keyword string) *Error {
	return errorAt(offset, "this {%% %s %%} is never closed by {%% end%s %%}", keyword, keyword)
}
