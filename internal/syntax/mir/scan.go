package mir

import (
	"bytes"
	"math"
	"strconv"

	"github.com/difftest/difftest/internal/syntax/source"
)

// scanner walks over text. The first problem or error sticks; the methods go
// on returning harmless values, so callers test failed only where they loop.
type scanner struct {
	file string
	text []byte
	pos  int
	line int

	err     error           // the text is malformed
	problem *source.Problem // the current function is outside the model
}

func (s *scanner) failed() bool { return s.err != nil || s.problem != nil }

func (s *scanner) fail(message string) { s.failAt(s.pos, message) }

func (s *scanner) failAt(pos int, message string) {
	if !s.failed() {
		s.err = source.ErrorAt(s.file, s.text, pos, message)
	}
}

func (s *scanner) unsupported(reason string) {
	if !s.failed() {
		s.problem = &source.Problem{Line: s.line, Reason: reason}
	}
}

// peek returns the next byte. The end of the text looks like a line end.
func (s *scanner) peek() byte {
	if s.pos < len(s.text) {
		return s.text[s.pos]
	}
	return '\n'
}

func (s *scanner) atEnd() bool { return s.pos >= len(s.text) }

func (s *scanner) eat(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) at(prefix string) bool {
	rest := s.text[s.pos:]
	return len(rest) >= len(prefix) && string(rest[:len(prefix)]) == prefix
}

func (s *scanner) eatText(prefix string) bool {
	if !s.at(prefix) {
		return false
	}
	s.pos += len(prefix)
	return true
}

func isDigit(c byte) bool { return c-'0' < 10 }
func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }
func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }
func isWord(c byte) bool  { return wordBytes[c] }

var wordBytes = func() (is [256]bool) {
	for i := range is {
		c := byte(i)
		is[c] = isLower(c) || isUpper(c) || isDigit(c) || c == '_' || c == '-' || c == '$'
	}
	return is
}()

// blanks skips blanks and returns the byte after them.
func (s *scanner) blanks() byte {
	text, pos := s.text, s.pos
	for ; pos < len(text); pos++ {
		if c := text[pos]; !isBlank(c) {
			s.pos = pos
			return c
		}
	}
	s.pos = pos
	return '\n'
}

// space is blanks that also skips the comments that may stand within an instruction.
func (s *scanner) space() byte {
	c := s.blanks()
	for c == '/' && s.at("/*") {
		for s.pos += 2; !s.eatText("*/"); s.pos++ {
			if s.peek() == '\n' {
				s.fail("the comment is not closed")
				return '\n'
			}
		}
		c = s.blanks()
	}
	return c
}

func (s *scanner) word() []byte {
	text, start, end := s.text, s.pos, s.pos
	for end < len(text) && isWord(text[end]) {
		end++
	}
	s.pos = end
	return text[start:end]
}

func (s *scanner) restOfLine() []byte {
	rest := s.text[s.pos:]
	if end := bytes.IndexByte(rest, '\n'); end >= 0 {
		return rest[:end]
	}
	return rest
}

func (s *scanner) nextLine() {
	if s.peek() != '\n' {
		s.pos += len(s.restOfLine())
	}
	s.pos = min(s.pos+1, len(s.text))
	s.line++
}

// atMarker reports whether the line starts or ends a YAML document.
func (s *scanner) atMarker() bool {
	if c := s.peek(); c != '-' && c != '.' || !s.at("---") && !s.at("...") {
		return false
	}
	return s.pos+3 == len(s.text) || isBlank(s.text[s.pos+3]) || s.text[s.pos+3] == '\n'
}

// integer reads a number of up to 64 bits, signed or not, as two's complement.
func (s *scanner) integer() uint64 {
	start := s.pos
	negative := s.eat('-')
	var k uint64
	digits := s.word()
	for i, c := range digits {
		if !isDigit(c) || i == 18 {
			var err error
			if k, err = parseUnsigned(digits); err != nil {
				s.failAt(start, "expected an integer of at most 64 bits")
			}
			break
		}
		k = 10*k + uint64(c-'0')
	}
	if len(digits) == 0 || negative && k > 1<<63 {
		s.failAt(start, "expected an integer of at most 64 bits")
	}
	if negative {
		return -k
	}
	return k
}

func parseUnsigned(digits []byte) (uint64, error) {
	if hex, isHex := bytes.CutPrefix(digits, []byte("0x")); isHex {
		return strconv.ParseUint(string(hex), 16, 64)
	}
	return strconv.ParseUint(string(digits), 10, 64)
}

// index reads the number of a register, a block or a stack object.
func (s *scanner) index() int {
	start, n := s.pos, 0
	for ; isDigit(s.peek()) && n <= math.MaxInt32; s.pos++ {
		n = 10*n + int(s.peek()-'0')
	}
	if s.pos == start || n > math.MaxInt32 {
		s.failAt(start, "expected a number below 2^31")
		return 0
	}
	return n
}

// skipNested skips the rest of the line, which may nest brackets up to the limit.
func (s *scanner) skipNested() {
	for depth := 0; s.peek() != '\n' && s.peek() != ';' && !s.failed(); s.pos++ {
		depth = s.nest(depth)
	}
}

// nest returns the depth of brackets after the next byte.
func (s *scanner) nest(depth int) int {
	switch s.peek() {
	case '(', '[', '{':
		if depth == source.MaxDepth {
			s.fail("nested deeper than the limit of " + strconv.Itoa(source.MaxDepth))
		}
		return depth + 1
	case ')', ']', '}':
		return max(depth-1, 0)
	}
	return depth
}

// clip shortens a user's word for a message.
func clip(word []byte) string {
	const limit = 60
	if len(word) > limit {
		return string(word[:limit]) + "..."
	}
	return string(word)
}
