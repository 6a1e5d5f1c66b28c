package isa

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

// Read returns the object with the instructions that `llvm-objdump -d -z` printed for it. An instruction that is
// outside the model, or that does not decode, is no error.
func (l *Loaded) Read(listing []byte, target prog.Target) (*code.Object, error) {
	o := l.Object
	o.Target = target
	var section *code.Section
	var printedFrom uint64
	texts := l.texts
	o.Insts = make([]code.Inst, 0, bytes.Count(listing, []byte("//")))
	for line := range strings.Lines(string(listing)) {
		if name, starts := strings.CutPrefix(line, "Disassembly of section "); starts {
			name = strings.TrimSuffix(strings.TrimSpace(name), ":")
			at := slices.IndexFunc(texts, func(i int) bool { return o.Sections[i].Name == name })
			if at < 0 {
				return nil, errors.New("the disassembly is not that of the object")
			}
			// A relocatable object's sections are each printed from 0.
			if section, texts = &o.Sections[texts[at]], texts[at+1:]; l.linked {
				printedFrom = section.Address - loadAddress
			}
		}
		text, comment, _ := strings.Cut(line, "//")
		digits, encoding, _ := strings.Cut(comment, ":")
		printed, err := strconv.ParseUint(strings.TrimSpace(digits), 16, 64)
		if section == nil || err != nil {
			continue
		}
		offset, size := printed-printedFrom, encodedSize(encoding)
		if offset > uint64(len(section.Data)) || offset+size > uint64(len(section.Data)) {
			return nil, errors.New("the disassembly is not that of the object")
		}
		in := Decode(text, section.Data[offset:offset+size], section.Address+offset, target)
		for at := in.Address; at < in.Address+size; at += 4 {
			if cause := l.unresolved[at]; cause != "" {
				in = code.Inst{Address: in.Address, Size: in.Size, Text: in.Text + " with " + cause}
			}
		}
		o.Insts = append(o.Insts, in)
	}
	slices.SortStableFunc(o.Insts, func(a, b code.Inst) int { return cmp.Compare(a.Address, b.Address) })
	return &o, nil
}

// encodedSize counts the bytes that stand in hex before any further remark.
func encodedSize(text string) (size uint64) {
	for word := range strings.FieldsSeq(text) {
		if _, err := strconv.ParseUint(word, 16, 32); err != nil {
			break
		}
		size += uint64(len(word) / 2)
	}
	return size
}

// notModelled is the panic with which a decoder gives up on its instruction.
type notModelled struct{}

// decoder reads one instruction.
type decoder struct {
	*code.Inst
	target prog.Target
	words  []uint32

	statement
}

// statement is the text of one operation.
type statement struct {
	mnemonic  string
	operands  []string
	modifiers map[string]string
}

// Decode reads one instruction from its text and its bytes.
func Decode(text string, encoding []byte, address uint64, target prog.Target) (in code.Inst) {
	in = code.Inst{Address: address, Size: len(encoding), Text: strings.Join(strings.Fields(text), " ")}
	if len(encoding) < 4 || in.Text == "" || in.Text[0] == '.' || in.Text[0] == '<' || strings.Contains(strings.ToLower(text), "invalid") {
		in.Kind = code.Undecodable
		return in
	}
	defer func() {
		switch trouble := recover().(type) {
		case nil:
		case notModelled:
			in = code.Inst{Address: in.Address, Size: in.Size, Text: in.Text}
		default:
			panic(trouble)
		}
	}()
	d := decoder{Inst: &in, target: target}
	for ; len(encoding) >= 4; encoding = encoding[4:] {
		d.words = append(d.words, binary.LittleEndian.Uint32(encoding))
	}
	for half, part := range strings.Split(in.Text, " :: ") {
		if d.statement = split(part); !d.control() && !d.access() && !d.route() {
			d.compute(half)
		}
	}
	return in
}

// split cuts at the commas and blanks outside brackets. Operands stand after a comma; modifiers follow them.
func split(text string) statement {
	s := statement{modifiers: map[string]string{}}
	s.mnemonic, text, _ = strings.Cut(text, " ")
	depth, start, isOperand := 0, 0, true
	for i := 0; i <= len(text); i++ {
		c := byte(' ')
		if i < len(text) {
			c = text[i]
		}
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth == 0 && (c == ' ' || c == ','):
			if word := text[start:i]; word != "" && isOperand {
				s.operands, isOperand = append(s.operands, word), false
			} else if word != "" {
				name, value, _ := strings.Cut(word, ":")
				s.modifiers[name] = value
			}
			start, isOperand = i+1, isOperand || c == ','
		}
	}
	return s
}

func require(ok bool) {
	if !ok {
		panic(notModelled{})
	}
}

func (s *statement) has(modifier string) bool {
	_, has := s.modifiers[modifier]
	return has
}

// number returns a modifier's value, which is 0 if it is left out.
func (s *statement) number(modifier string) int64 { return integer(cmp.Or(s.modifiers[modifier], "0")) }

func integer(text string) int64 {
	n, err := strconv.ParseInt(text, 0, 64)
	require(err == nil)
	return n
}

// take returns the next operand.
func (s *statement) take() string {
	require(len(s.operands) > 0)
	text := s.operands[0]
	s.operands = s.operands[1:]
	return text
}

// word returns a word of the encoding.
func (d *decoder) word(i int) uint32 {
	require(i < len(d.words))
	return d.words[i]
}

func (d *decoder) lastWord() uint32 { return d.word(max(len(d.words)-1, 1)) }
