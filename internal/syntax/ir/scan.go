package ir

import (
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/syntax/source"
)

// kind is the kind of a token. Punctuation is its own byte, and so is the sigil
// of a name: '%', '@', '!' or '#'.
type kind byte

const (
	eof    kind = 0
	word   kind = 'a' // a keyword, a type or a number
	quoted kind = '"'
)

type token struct {
	text   string // without its sigil or quotes
	start  int
	line   int
	kind   kind
	first  bool // on its line
	escape bool // text stood in quotes
}

// scanner splits text into tokens, and holds brackets to balance and to the
// limit on nesting. It reports trouble by a panic with a syntaxError.
type scanner struct {
	src string
	position
	closers [source.MaxDepth]kind
	starred bool // a typed pointer was seen
}

// position is all that is needed to go back to a token outside any bracket.
type position struct {
	tok     token
	offset  int // after tok
	lastEnd int // after the token before
	depth   int // brackets open, with tok's own
}

type syntaxError struct {
	offset  int
	message string
}

var wordBytes = func() (set [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-+$._" {
		set[c] = true
	}
	return set
}()

func (s *scanner) next() {
	src, i, t := s.src, s.offset, &s.tok
	s.lastEnd, t.first, t.escape = i, i == 0, false
	for ; i < len(src) && (src[i] <= ' ' || src[i] == ';' || src[i] == '/'); i++ {
		switch src[i] {
		case '/':
			i = s.blockComment(i)
		case '\n':
			t.line++
			t.first = true
		case ';':
			for i+1 < len(src) && src[i+1] != '\n' {
				i++
			}
		}
	}
	t.start = i
	switch {
	case i == len(src):
		t.kind, t.text, t.first, s.offset = eof, "", true, i
	case wordBytes[src[i]]:
		t.kind = word
		s.scanWord(i)
	default:
		s.scanSymbol(i)
	}
}

// blockComment returns the offset of the last byte of the comment at start.
func (s *scanner) blockComment(start int) int {
	rest, opened := strings.CutPrefix(s.src[start:], "/*")
	comment, _, closed := strings.Cut(rest, "*/")
	if !opened || !closed {
		panic(syntaxError{start, "expected a whole /* comment */, or one that starts with ;"})
	}
	if lines := strings.Count(comment, "\n"); lines > 0 {
		s.tok.line, s.tok.first = s.tok.line+lines, true
	}
	return start + len(comment) + len("/**/") - 1
}

func (s *scanner) scanWord(start int) {
	src, i := s.src, start
	for i < len(src) && wordBytes[src[i]] {
		i++
	}
	s.tok.text, s.offset = src[start:i], i
}

func (s *scanner) scanSymbol(i int) {
	c := kind(s.src[i])
	s.tok.kind, s.tok.text, s.offset = c, "", i+1
	switch c {
	case ',', '=', ':', '|', '^':
	case '*':
		s.starred = true
	case '%', '@', '!', '#':
		if strings.HasPrefix(s.src[i+1:], `"`) {
			s.scanQuoted(i + 1)
		} else if s.scanWord(i + 1); s.tok.text == "" && c != '!' {
			s.fail("expected a name after " + string(rune(c)))
		}
	case '"':
		s.scanQuoted(i)
	case '(':
		s.open(')')
	case '[', '{', '<':
		s.open(c + 2) // as it happens in ASCII
	case ')', ']', '}', '>':
		if s.depth == 0 {
			s.fail("unmatched " + s.describe())
		}
		if s.depth--; s.closers[s.depth] != c {
			s.expected(strconv.QuoteRune(rune(s.closers[s.depth])))
		}
	default:
		s.fail("unexpected character " + strconv.QuoteRune([]rune(s.src[i:min(i+4, len(s.src))])[0]))
	}
}

func (s *scanner) scanQuoted(quote int) {
	rest := s.src[quote+1:]
	end := strings.IndexAny(rest, "\"\n")
	if end < 0 || rest[end] != '"' {
		s.fail("the string does not end on this line")
	}
	s.tok.text, s.tok.escape, s.offset = rest[:end], true, quote+end+2
}

func (s *scanner) open(closer kind) {
	if s.depth == len(s.closers) {
		s.fail("nested deeper than the limit of " + strconv.Itoa(source.MaxDepth) + " levels")
	}
	s.closers[s.depth] = closer
	s.depth++
}

func (s *scanner) fail(message string) { panic(syntaxError{s.tok.start, message}) }

func (s *scanner) expected(what string) { s.fail("expected " + what + ", found " + s.describe()) }

func (s *scanner) describe() string {
	if s.tok.kind == eof {
		return "the end of the file"
	}
	return strconv.Quote(shorten(s.src[s.tok.start:s.offset]))
}

// shorten keeps a message to one line whatever the length of a name.
func shorten(text string) string {
	const limit = 80
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "..."
	}
	return text
}

func (s *scanner) is(keyword string) bool { return s.tok.kind == word && s.tok.text == keyword }

func (s *scanner) accept(k kind) bool {
	if s.tok.kind != k {
		return false
	}
	s.next()
	return true
}

func (s *scanner) acceptWord(keyword string) bool { return s.is(keyword) && s.accept(word) }

func (s *scanner) expect(k kind) {
	if !s.accept(k) {
		s.expected(strconv.QuoteRune(rune(k)))
	}
}

func (s *scanner) expectWord(keyword string) {
	if !s.acceptWord(keyword) {
		s.expected(strconv.Quote(keyword))
	}
}

// take returns the text of the token, which must be of that kind.
func (s *scanner) take(k kind, what string) string {
	if s.tok.kind != k {
		s.expected(what)
	}
	text := s.tok.text
	s.next()
	return text
}

func (s *scanner) number() uint64 {
	n, err := strconv.ParseUint(s.tok.text, 10, 64)
	if s.tok.kind != word || err != nil {
		s.expected("a number")
	}
	s.next()
	return n
}

// skip passes one token, or a whole bracket.
func (s *scanner) skip() {
	if k := s.tok.kind; k == '(' || k == '[' || k == '{' || k == '<' {
		for inside := s.depth; s.depth >= inside; s.next() {
			if s.tok.kind == eof {
				s.expected(strconv.QuoteRune(rune(s.closers[s.depth-1])))
			}
		}
	}
	s.next()
}

// skipArguments passes the parentheses that may follow a keyword.
func (s *scanner) skipArguments() {
	if s.tok.kind == '(' {
		s.skip()
	}
}

// skipLine passes the rest of the line, and any that continue it.
func (s *scanner) skipLine() {
	for !s.tok.first || s.tok.kind == ',' {
		comma := s.tok.kind == ','
		if s.skip(); comma {
			s.skip()
		}
	}
}

// name returns the token's text with its \XX escapes undone.
func (t *token) name() string {
	if !t.escape || !strings.Contains(t.text, `\`) {
		return t.text
	}
	var b strings.Builder
	for i := 0; i < len(t.text); i++ {
		c, rest := t.text[i], t.text[i+1:]
		if c == '\\' && strings.HasPrefix(rest, `\`) {
			i++
		} else if c == '\\' && len(rest) >= 2 {
			if n, err := strconv.ParseUint(rest[:2], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		b.WriteByte(c)
	}
	return b.String()
}

// ordinal returns the number of a token such as %12.
func (t *token) ordinal() (n int, ok bool) {
	if t.escape || t.text == "" || len(t.text) > 9 {
		return 0, false
	}
	for i := range len(t.text) {
		if !isDigit(t.text[i]) {
			return 0, false
		}
		n = 10*n + int(t.text[i]-'0')
	}
	return n, true
}

func isDigit(c byte) bool { return c-'0' < 10 }
