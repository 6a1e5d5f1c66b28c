package ir

import (
	"cmp"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// link is an instruction's mention of something that may come later in the module.
type link struct {
	kind        linkKind
	entry, inst int
	name        string
	inline      node // for metadata without a name
}

type linkKind uint8

const (
	groupLink linkKind = iota
	sinkLink
	rangeLink
	registerLink
)

// node is a metadata node that is one string, or one range. Any other is zero.
type node struct {
	text   string
	lo, hi uint64
}

// addLink adds a link from the instruction that is being read.
func (r *reader) addLink(l link) {
	l.entry, l.inst = len(r.entries), len(r.f.Insts)
	r.links = append(r.links, l)
}

func (r *reader) linkNode(kind linkKind) {
	l := link{kind: kind, name: r.take('!', "metadata")}
	if l.name == "" {
		l.inline = r.node()
	}
	r.addLink(l)
}

func (r *reader) metadata() {
	name := r.take('!', "metadata")
	if r.accept('=') && r.tok.kind == '!' && r.tok.text == "" {
		r.next()
		r.nodes[name] = r.node()
	}
	r.skipLine()
}

func (r *reader) node() (n node) {
	if r.tok.kind != '{' {
		return n
	}
	start := r.tok.start
	r.skip()
	const longest = 100
	if r.lastEnd-start > longest {
		return n
	}
	switch words := strings.Fields(strings.ReplaceAll(r.src[start+1:r.lastEnd-1], ",", " ")); len(words) {
	case 1:
		n.text = strings.Trim(words[0], `!"`)
	case 4:
		lo, loOK := parseInt(words[1], 1)
		hi, hiOK := parseInt(words[3], 1)
		if loOK && hiOK {
			n.lo, n.hi = lo, hi
		}
	}
	return n
}

// link settles what had to wait for the end of the module.
func (r *reader) link() {
	for i := range r.entries {
		if e := &r.entries[i]; e.Func != nil {
			attrs := r.withGroups(r.headers[i].attributes)
			attrs.denormal, attrs.denormalF32 = cmp.Or(attrs.denormal, r.opts.Denormals), cmp.Or(attrs.denormalF32, r.opts.DenormalsF32)
			e.OwnCPU = attrs.namesCPU()
			if what := attrs.apply(e.Func, r.opts.Target); what != "" {
				e.Func, e.Unsupported = nil, notModelled(e.Line, what)
			}
		}
	}
	for name, s := range r.symbols {
		if len(s.attributes.groups) > 0 {
			r.symbols[name] = symbol{attributes: r.withGroups(s.attributes)}
		}
	}
	for _, l := range r.links {
		if e := &r.entries[l.entry]; e.Func != nil {
			in := &e.Func.Insts[l.inst]
			if what := r.follow(l, e.Func, in); what != "" {
				e.Func, e.Unsupported = nil, notModelled(int(in.Line), what)
			}
		}
	}
}

// withGroups ignores a group that the module lacks, as LLVM does.
func (r *reader) withGroups(a attributes) attributes {
	for _, name := range a.groups {
		if group := r.groups[name]; group != nil {
			a.merge(group)
		}
	}
	return a
}

// follow completes an instruction. It returns what is not modelled, if anything.
func (r *reader) follow(l link, f *prog.Func, in *prog.Inst) (unsupported string) {
	n := l.inline
	if l.name != "" && (l.kind == rangeLink || l.kind == registerLink) {
		n = r.nodes[l.name]
	}
	switch l.kind {
	case groupLink:
		if group := r.groups[l.name]; group != nil && group.strict {
			in.Flags |= prog.StrictCall
		}
	case sinkLink:
		if s := r.symbols[l.name]; s.defined {
			return "a call to @" + shorten(l.name) + ", which the file defines,"
		} else if s.attributes.idle {
			return "a call to @" + shorten(l.name) + ", which has no effect,"
		}
	case registerLink:
		if n.text != "exec" && n.text != "exec_lo" {
			return "reading a register other than exec"
		}
		in.Text = strings.Clone(n.text)
	case rangeLink:
		t := in.Defs[0].Type
		if forms[in.Op] != callForm || !t.Elem.IsInt() || t.IsStruct() || prog.Const(t, n.lo) == prog.Const(t, n.hi) {
			return "this !range"
		}
		attrs := &f.Values[in.Defs[0].ID].Attrs
		attrs.Lo, attrs.Hi = prog.Const(t, n.lo).Imm, prog.Const(t, n.hi).Imm
	}
	return ""
}
