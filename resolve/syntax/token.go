package syntax

import (
	"encoding/binary"
	"strings"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	// endOfBatch is GO, a lone slash, a custom DELIMITER or a client's own command.
	endOfBatch
	wordToken
	// placeholderToken is a word that holds a placeholder.
	placeholderToken
	quotedToken
	stringToken
	numberToken
	variableToken
	symbolToken
	// foldedToken is further rows of constants, like the one before it.
	foldedToken
	// unclosedToken is a string, quoted name or comment that runs to the end of the text.
	unclosedToken
	// garbledToken is a name that is not UTF-8, or that holds a curly quote outside straight ones.
	garbledToken
	// oversizedToken is the rest of a statement that has more than MaxTokens.
	oversizedToken
)

// A token holds no pointer, so that a slice of them costs the collector nothing.
type token struct {
	start, end int32
	// closer is the index of an opening parenthesis's partner, or 0 if it has none.
	closer int32
	kind   tokenKind
	class  wordClass
	// startsLine is set on the first token of a line.
	startsLine bool
	// holdsQuery is set on an opening parenthesis around a query.
	holdsQuery bool
}

// wordClass says where a word cannot be an ordinary name. Few words are
// reserved outright, since each dialect's keywords are another's columns.
type wordClass uint8

const (
	// reservedWord is a name only after a dot or AS.
	reservedWord wordClass = 1 << iota
	// clauseWord may start a clause, so what follows decides if it is an alias.
	clauseWord
	// joinWord may stand before JOIN.
	joinWord
	// statementWord may start a statement that follows with no semicolon.
	statementWord
	// operandWord may start an operand that is no name.
	operandWord
	// operatorWord may continue an expression.
	operatorWord
	// typeWord names a type, and so starts a literal when a string follows.
	typeWord
)

var wordClasses = classify(map[wordClass]string{
	reservedWord: "select from where having union intersect except join on and or as when then else in is into",
	clauseWord: `group order cluster distribute sort connect partition start limit offset fetch qualify window prewhere
		returning output settings format minus with for option using lateral pivot unpivot match_recognize match_condition
		tablesample sample at before changes final use force ignore indexed version timestamp system_time system_version
		straight_join lock values exclude loop do not bulk log directed comment distributed`,
	joinWord: "left right full inner outer cross natural semi anti asof positional any all global array paste",
	statementWord: `insert update delete merge create alter drop declare set exec execute if while begin end print return
		truncate use grant revoke deny commit rollback save raiserror throw open close fetch deallocate goto break continue
		waitfor dbcc bulk checkpoint backup restore`,
	operandWord: `null true false case cast try_cast safe_cast convert try_convert not exists interval array struct row map
		default prior connect_by_root columns binary next previous approximate identifier distinct
		current_date current_time current_timestamp`,
	operatorWord: `and or xor not is isnull notnull in between like ilike rlike regexp glob similar match sounds member
		iregexp multiset overlaps div mod collate at operator global`,
	typeWord: `date time datetime datetime2 timestamp timestamptz timetz timestamp_ntz timestamp_ltz timestamp_tz
		bool boolean bit tinyint smallint int integer bigint hugeint int2 int4 int8 int64 int256 uint256 real float float4
		float8 float64 double decimal numeric number bignumeric bigdecimal money char character nchar varchar nvarchar text
		string bytea bytes blob binary varbinary json jsonb xml uuid inet cidr ipaddress point box circle polygon geometry
		geography range regclass tsquery tsvector jsonpath _utf8 _utf8mb3 _utf8mb4 _latin1 _binary`,
})

func classify(lists map[wordClass]string) map[string]wordClass {
	classes := map[string]wordClass{}
	for class, list := range lists {
		for word := range strings.FieldsSeq(list) {
			classes[word] |= class
		}
	}
	return classes
}

// classified holds wordClasses where a word's shape leads, or else in the next free slot. That spares each name a hash.
var classified = func() (slots [2048]classifiedWord) {
	for word, class := range wordClasses {
		at := shapeOf(word)
		for slots[at%len(slots)].word != "" {
			at++
		}
		slots[at%len(slots)] = classifiedWord{word, class}
	}
	return slots
}()

type classifiedWord struct {
	word  string
	class wordClass
}

func shapeOf(word string) int { return int(word[0])*131 + int(word[len(word)-1])*17 + len(word)*613 }

func classOf(word string) wordClass {
	for at := uint(shapeOf(word)); ; at++ {
		if slot := &classified[at%uint(len(classified))]; slot.word == "" || slot.word == word {
			return slot.class
		}
	}
}

// wordSet is a set of words in lower case.
type wordSet map[string]bool

func words(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// lowerASCII keeps every byte at its offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	const ones = 0x0101010101010101
	var lower strings.Builder
	lower.Grow(len(text))
	var chunk [512]byte
	for text != "" {
		n := copy(chunk[:], text)
		for i := 0; i < n; i += 8 {
			// Eight bytes at a time: a byte's top bit in upper says that it is in A to Z.
			bytes := binary.LittleEndian.Uint64(chunk[i:])
			low := bytes & (0x7f * ones)
			upper := (low + (0x80-'A')*ones) &^ (low + (0x80-'Z'-1)*ones) &^ bytes & (0x80 * ones)
			binary.LittleEndian.PutUint64(chunk[i:], bytes|upper>>2)
		}
		lower.Write(chunk[:n])
		text = text[n:]
	}
	return lower.String()
}
