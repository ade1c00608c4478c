package syntax

import "strings"

// numberSuffixes give a number its type in Spark, Hive and Oracle.
var numberSuffixes = words("l s y d f bd")

func (l *lexer) scanNumber() {
	if l.previous() == "." && l.text[l.pos] != '.' {
		l.emitWord(l.wordEnd(l.pos))
		return
	}
	end := l.numberEnd()
	wordEnd := end
	if isLetter(l.byteAt(end)) {
		wordEnd = l.wordEnd(end)
	}
	switch rest := l.lower[end:wordEnd]; {
	case rest == "", numberSuffixes[rest] && !l.grammar.PlainNumbers && l.byteAt(wordEnd) != '.':
		l.emit(numberToken, wordEnd)
	case HasPlaceholder(rest),
		l.grammar.DigitNames && wordClasses[rest]&reservedWord == 0 && !strings.Contains(l.text[l.pos:end], "."):
		l.emitWord(wordEnd)
	default:
		l.emit(numberToken, end)
	}
}

func (l *lexer) numberEnd() int {
	if radix := l.byteAt(l.pos + 1); l.text[l.pos] == '0' && (radix == 'x' || radix == 'b' && isDigit(l.byteAt(l.pos+2))) {
		end := l.skipWhile(l.pos+2, isHexDigit)
		if l.hasPlaceholders && HasPlaceholder(l.lower[end:l.wordEnd(end)]) {
			return end
		}
		return l.skipWhile(end, func(c byte) bool { return isHexDigit(c) || c == '_' })
	}
	end := l.digitsEnd(l.pos)
	if next := l.byteAt(end + 1); l.byteAt(end) == '.' && next != '.' && (!isLetter(next) || l.exponentEnd(end+1) > end+1) {
		end = l.digitsEnd(end + 1)
	}
	return l.exponentEnd(end)
}

// hexDigits is a table, as a branch on each digit of an address would be a guess.
var hexDigits = func() (digits [256]bool) {
	for _, c := range "0123456789abcdef" {
		digits[c] = true
	}
	return digits
}()

func isHexDigit(c byte) bool { return hexDigits[c] }

func (l *lexer) digitsEnd(i int) int {
	for isDigit(l.byteAt(i)) || l.byteAt(i) == '_' && isDigit(l.byteAt(i+1)) {
		i++
	}
	return i
}

func (l *lexer) exponentEnd(i int) int {
	if l.byteAt(i) != 'e' {
		return i
	}
	digits := i + 1
	if c := l.byteAt(digits); c == '+' || c == '-' {
		digits++
	}
	if isDigit(l.byteAt(digits)) {
		return l.digitsEnd(digits)
	}
	return i
}
