package harness

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/oracle"
)

// File is a file of IR or MIR, as the user gave it.
type File struct {
	Name string
	Data []byte
}

// decodedFile is a file whose Data is UTF-8 without prose, so that it can be read many times at little cost.
type decodedFile File

func (file File) decode() (*syntax.Source, decodedFile, error) {
	source, err := syntax.ReadSource(file.Name, file.Data)
	if err != nil {
		return nil, decodedFile{}, err
	}
	return source, decodedFile{file.Name, source.Text}, nil
}

func decodeAll(files ...File) ([]decodedFile, error) {
	decoded := make([]decodedFile, len(files))
	for i, file := range files {
		var err error
		if _, decoded[i], err = file.decode(); err != nil {
			return nil, err
		}
	}
	return decoded, nil
}

// item is one function of a file, for one processor and pass.
type item struct {
	result.Location
	Func    *prog.Func // nil if it is outside the model
	Problem string     // why it cannot be judged; Line is then the line at fault
}

type itemKey struct {
	result.Location
	problem, pass string
	target        prog.Target
}

func (it item) key() itemKey {
	key := itemKey{Location: it.Location, problem: it.Problem}
	if it.Func != nil {
		key.pass, key.target = it.Func.Pass, it.Func.Target
	}
	return key
}

func (it item) describe(outcome oracle.Outcome) result.Function {
	d := result.Function{Location: it.Location, Verdict: outcome.Verdict}
	if it.Func != nil {
		d.Pass, d.CPU = it.Func.Pass, it.Func.Target.String()
	}
	if !outcome.Verdict.Judged() {
		d.Reason = outcome.Reason
	}
	return d
}

// items returns the functions of a file as a release would be given them, once for each distinct way to run them.
func (c *Config) items(file decodedFile, release int) ([]item, error) {
	readings, err := c.readings(file, release)
	if err != nil {
		return nil, err
	}
	var items []item
	seen := map[itemKey]bool{}
	for _, r := range readings {
		for _, entry := range r.file.Entries {
			if it := newItem(file.Name, entry, release); !seen[it.key()] {
				seen[it.key()], items = true, append(items, it)
			}
		}
	}
	return items, nil
}

func newItem(file string, entry syntax.Entry, release int) item {
	it := item{Location: result.Location{File: file, Line: entry.Line, Function: entry.Name}, Func: entry.Func}
	if entry.Func == nil {
		it.Line, it.Problem = entry.Unsupported.Line, entry.Unsupported.Reason
		return it
	}
	var err error
	if it.Func, err = admit(entry.Func, release); err != nil {
		it.Problem = err.Error()
		if invalid, ok := errors.AsType[*verify.Invalid](err); ok && invalid.Inst >= 0 && invalid.Inst < len(entry.Func.Insts) {
			it.Line = cmp.Or(int(entry.Func.Insts[invalid.Inst].Line), it.Line)
		}
	} else {
		it.Problem = unfitForPass(it.Func)
	}
	return it
}

// afterAllocation holds machine passes that take it for granted that no register is virtual.
var afterAllocation = strings.Fields(`machine-cp machinelicm machine-latecleanup postra-machine-sink postrapseudos prologepilog post-RA-sched postmisched
	post-RA-hazard-rec si-post-ra-bundler si-insert-waitcnts si-insert-hard-clauses gcn-create-vopd amdgpu-insert-delay-alu
	si-optimize-exec-masking si-pre-emit-peephole`)

const tooEarly = " runs after register allocation, and the function has virtual registers"

// unfitForPass says why a valid function is no fair test of its pass, if it is not.
func unfitForPass(f *prog.Func) string {
	pass, _, _ := strings.Cut(f.Pass, ",")
	for i := range f.Insts {
		if f.Lang == prog.MIR && f.Insts[i].Defs[0].Kind == prog.Virtual && slices.Contains(afterAllocation, pass) {
			return pass + tooEarly
		}
	}
	return ""
}

// reading is a file as it is read for one processor and pass.
type reading struct {
	file    *syntax.File
	options syntax.Options
}

// maxReadings bounds how often one file is read, which keeps time and memory linear in its size.
const maxReadings = 64

// readings reads a file for each of its RUN lines that we model. CPUs and Passes take the place of what those say.
func (c *Config) readings(file decodedFile, release int) ([]reading, error) {
	base := syntax.Options{Release: cmp.Or(c.Dialect, syntax.StatedDialect(file.Data), release), Decoded: true}
	first, err := syntax.Read(file.Name, file.Data, base)
	if err != nil {
		return nil, err
	}
	ways := c.ways(first, base)
	if len(ways) > maxReadings {
		return nil, fmt.Errorf("%s: more than %d ways to run it; choose some with -mcpu and -pass", file.Name, maxReadings)
	}
	readings := make([]reading, len(ways))
	for i, options := range ways {
		readings[i] = reading{first, options}
		if len(ways) > 1 || c.CPUs != 0 || len(c.Passes) > 0 {
			if readings[i].file, err = syntax.Read(file.Name, file.Data, options); err != nil {
				return nil, err
			}
		}
	}
	return readings, nil
}

// ways returns the distinct options to read a file with.
func (c *Config) ways(file *syntax.File, base syntax.Options) []syntax.Options {
	var ways []syntax.Options
	for _, run := range file.Runs {
		if _, modelled := run.Target(); (modelled || c.CPUs != 0) && run.Tool == syntax.Tool(file.Lang) && run.Pass != "" {
			ways = append(ways, run.Options(base))
		}
	}
	if len(ways) == 0 {
		ways = append(ways, base)
	}
	ways = vary(ways, slices.Collect(c.CPUs.Each()), func(o *syntax.Options, cpu prog.CPU) {
		if o.Target.CPU != cpu {
			o.Target = prog.Target{CPU: cpu}
		}
	})
	return vary(ways, c.Passes, func(o *syntax.Options, pass string) { o.Pass = pass })
}

// vary returns the distinct results of giving each of the values to each of the ways, or the ways if there is no value.
func vary[T any](ways []syntax.Options, values []T, set func(*syntax.Options, T)) []syntax.Options {
	var varied []syntax.Options
	for _, way := range ways {
		for i := range max(len(values), 1) {
			other := way
			if len(values) > 0 {
				set(&other, values[i])
			}
			if len(varied) <= maxReadings && !slices.Contains(varied, other) {
				varied = append(varied, other)
			}
		}
	}
	return varied
}

// readLike reads the rewritten file for the processor that r's has, and returns its functions by name.
func (r reading) readLike(after decodedFile) (map[string]syntax.Entry, error) {
	options := r.options
	for _, e := range r.file.Entries {
		if options.Target.CPU == 0 && e.Func != nil && !e.OwnCPU {
			options.Target = e.Func.Target
		}
	}
	file, err := syntax.Read(after.Name, after.Data, options)
	if err != nil {
		return nil, err
	}
	if file.Lang != r.file.Lang {
		return nil, fmt.Errorf("%s is %s, but %s is %s", r.file.Name, strings.ToUpper(r.file.Lang.String()), file.Name, strings.ToUpper(file.Lang.String()))
	}
	entries := map[string]syntax.Entry{}
	for _, e := range file.Entries {
		entries[e.Name] = e
	}
	return entries, nil
}
