package mir

import (
	"bytes"
	"cmp"
	"encoding/hex"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/source"
)

// module is all that MIR takes from its IR module: the target of each function.
// The mode comes from the YAML, even where that says nothing.
type module struct {
	tripleCPU string
	functions map[string]attributes
	groups    map[string]attributes
}

type attributes struct {
	cpu      string
	features string
	group    string // the number after #
}

func (r *reader) readModule() {
	r.module = module{functions: map[string]attributes{}, groups: map[string]attributes{}}
	for ; !r.atEnd(); r.nextLine() {
		if r.blanks(); r.atMarker() {
			return
		}
		switch line := r.restOfLine(); {
		case r.at("target triple"):
			r.module.tripleCPU = source.TripleCPU(stringAfter(line, `"`))
		case r.eatText("attributes #"):
			r.module.groups[string(r.word())] = readAttributes(line)
		case r.at("define "):
			_, rest, _ := bytes.Cut(line, []byte("@"))
			name, rest := cutIRName(rest)
			a := readAttributes(rest)
			if _, group, has := bytes.Cut(rest, []byte(" #")); has {
				a.group = string(group[:len(group)-len(bytes.TrimLeft(group, "0123456789"))])
			}
			r.module.functions[name] = a
		}
	}
}

func readAttributes(line []byte) attributes {
	return attributes{cpu: stringAfter(line, `"target-cpu"="`), features: stringAfter(line, `"target-features"="`)}
}

// stringAfter returns the text between start and the next quotation mark.
func stringAfter(line []byte, start string) string {
	_, rest, _ := bytes.Cut(line, []byte(start))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(value)
}

func cutIRName(text []byte) (name string, rest []byte) {
	text, quoted := bytes.CutPrefix(text, []byte(`"`))
	if !quoted {
		plain, rest, _ := bytes.Cut(text, []byte("("))
		return string(bytes.TrimSpace(plain)), rest
	}
	text, rest, _ = bytes.Cut(text, []byte(`"`))
	var b []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+2 < len(text) {
			if decoded, err := hex.AppendDecode(b, text[i+1:i+3]); err == nil {
				b, i = decoded, i+2
				continue
			}
		}
		b = append(b, text[i])
	}
	return string(b), rest
}

// targetFromModule gives the function its own target, and reports whether it names a processor.
func (r *reader) targetFromModule() bool {
	own := r.module.functions[r.f.Name]
	group := r.module.groups[own.group]
	name, target := cmp.Or(own.cpu, group.cpu, r.module.tripleCPU), r.opts.Target
	named := name != "" && name != "generic"
	if cpu, modelled := prog.AllCPUs.Named(name); named && !modelled {
		r.unsupported("processor " + clip([]byte(name)) + " is not modelled")
	} else if named && cpu != target.CPU {
		if target == prog.DefaultTarget(target.CPU) { // else the command line asked for its wave size
			target.Wave = 0
		}
		target.CPU = cpu
	}
	features := cmp.Or(own.features, group.features)
	if target.Wave = cmp.Or(prog.FeatureWave(features), target.Wave); features != "" {
		r.f.Features = source.JoinFeatures(features)
	}
	r.f.Target = source.Options{Target: target, Arena: r.opts.Arena}.WithDefaults().Target
	return named
}
